#include "core/index/activity_lanes.h"

namespace truelap::index {

ActivityLanes::ActivityLanes(const Analysis& analysis, const blame::RunProfile& profile,
                             const blame::Activity& activity)
    : sample_outline_(analysis), samples_(sample_outline_.lanes()) {
  const Trace& trace = *analysis.trace;
  std::vector<Mark> marks;
  for (const blame::Profile& process : profile.processes) {
    processes_.push_back(process.process);
    for (std::uint32_t row = 0; row < process.each_step.size(); ++row) {
      add(process.each_step[row].interval, {process.process, row});
      marks.push_back(process.each_step[row].pace == steps::Pace::typical ? Mark::step : Mark::slow_step);
    }
  }
  for (std::uint32_t row = 0; row < activity.gaps.size(); ++row)
    add(activity.gaps[row].interval, {activity.gaps[row].process, row, activity.gaps[row].site});
  marks.resize(sources_.size(), Mark::gap);
  const auto held_up = std::ranges::find_if(profile.collectives, &blame::Collective::is_held_up);
  if (held_up != profile.collectives.end()) late_ = held_up->late;

  const Stack empty({starts_, ends_});
  steps_.assign(trace.processes.size(), empty);
  gaps_.assign(trace.processes.size(), empty);
  for (std::uint32_t id = 0; id < marks.size(); ++id)
    (marks[id] == Mark::gap ? gaps_ : steps_)[sources_[id].owner].append(id, marks[id]);
  for (std::vector<Stack>* some : {&steps_, &gaps_}) {
    for (Stack& stack : *some) stack.finish();
  }
}

void ActivityLanes::add(Interval interval, Source source) {
  starts_.push_back(interval.start);
  ends_.push_back(interval.end);
  sources_.push_back(source);
}

ActivityLanes::Source ActivityLanes::source(Mark mark, std::uint32_t id) const {
  if (mark != Mark::sample) return sources_[id];
  const auto& [thread, frame, site] = sample_outline_.level(id);
  return {thread, frame, site};
}

std::optional<Item> ActivityLanes::gap_at(ProcessId process, Time time) const {
  return gaps_[process].empty() ? std::nullopt : gaps_[process].tracks().front().nearest(time, 0ns);
}

}  // namespace truelap::index
