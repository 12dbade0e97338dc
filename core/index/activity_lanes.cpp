#include "core/index/activity_lanes.h"

namespace truelap::index {
namespace {

/// The user's outermost frames, and under them the library function that they call.
constexpr std::size_t most_user_levels = 3;
/// A sample stands for the time until the next, unless that is so late that the thread was not being sampled.
constexpr Duration sample_period = 1ms, longest_sample = 10ms;

std::vector<FrameId> levels_of(const spans::Sites& sites, SiteId site) {
  std::vector<FrameId> levels;
  for (const FrameId frame : sites.user_frames(site)) levels.push_back(sites.line_of(frame));
  if (levels.size() > most_user_levels) levels.erase(levels.begin() + most_user_levels - 1, levels.end() - 1);
  if (const std::span<const FrameId> inner = sites.library_frames(site); !inner.empty() && !levels.empty())
    levels.push_back(sites.line_of(inner.back()));
  return levels;
}

}  // namespace

ActivityLanes::ActivityLanes(const Analysis& analysis, const blame::RunProfile& profile,
                             const blame::Activity& activity) {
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
  add_samples(analysis);
  marks.resize(sources_.size(), Mark::sample);
  const auto held_up = std::ranges::find_if(profile.collectives, &blame::Collective::is_held_up);
  if (held_up != profile.collectives.end()) late_ = held_up->late;

  const Stack empty({starts_, ends_});
  steps_.assign(trace.processes.size(), empty);
  gaps_.assign(trace.processes.size(), empty);
  samples_.assign(trace.threads.size(), empty);
  for (std::uint32_t id = 0; id < marks.size(); ++id)
    (marks[id] == Mark::sample ? samples_
     : marks[id] == Mark::gap  ? gaps_
                               : steps_)[sources_[id].owner]
        .append(id, marks[id]);
  for (std::vector<Stack>* some : {&steps_, &gaps_, &samples_}) {
    for (Stack& stack : *some) stack.finish();
  }
}

std::uint32_t ActivityLanes::add(Interval interval, Source source) {
  starts_.push_back(interval.start);
  ends_.push_back(interval.end);
  sources_.push_back(source);
  return static_cast<std::uint32_t>(sources_.size() - 1);
}

/// A frame's bar goes on for as long as it and those round it stay the same.
void ActivityLanes::add_samples(const Analysis& analysis) {
  const Trace& trace = *analysis.trace;
  std::map<SiteId, std::vector<FrameId>> known;
  std::vector<std::vector<std::uint32_t>> open(trace.threads.size());
  for (std::uint32_t row = 0; row < trace.samples.size(); ++row) {
    const Sample sample = trace.samples[row];
    const auto [found, is_new] = known.try_emplace(sample.site);
    if (is_new) found->second = levels_of(*analysis.spans().sites, sample.site);
    const std::vector<FrameId>& levels = found->second;
    std::vector<std::uint32_t>& bars = open[sample.thread];
    if (!bars.empty() && sample.time - ends_[bars.front()] > longest_sample) bars.clear();
    for (const std::uint32_t bar : bars) ends_[bar] = sample.time;
    std::size_t same = 0;
    while (same < std::min(bars.size(), levels.size()) && sources_[bars[same]].row == levels[same]) ++same;
    bars.resize(same);
    for (const FrameId frame : std::span(levels).subspan(same))
      bars.push_back(add({sample.time, sample.time}, {sample.thread, frame, sample.site}));
    for (const std::uint32_t bar : bars) ends_[bar] = sample.time + sample_period;
  }
}

std::optional<Item> ActivityLanes::gap_at(ProcessId process, Time time) const {
  return gaps_[process].empty() ? std::nullopt : gaps_[process].tracks().front().nearest(time, 0ns);
}

}  // namespace truelap::index
