#include "capture/launch/spooled_process.h"

namespace truelap::launch {
namespace {

struct RangeEvent {
  records::Range record;
  std::string_view text;
  const Log* log;
};

/// When recording stopped for a range that began at `start`.
Time end_of_recording(const SpooledProcess& process, Time start, Time last_seen) {
  const auto pause = std::partition_point(process.pauses.begin(), process.pauses.end(),
                                          [start](const Interval& past) { return past.start < start; });
  return pause != process.pauses.end() ? pause->start : std::max(start, last_seen);
}

}  // namespace

void add_ranges(SpooledProcess& process, TraceBuilder& builder) {
  std::vector<RangeEvent> events;
  for (const Log& log : process.logs) {
    for_each_record(log, [&](const records::Range& range, std::string_view text) {
      events.push_back({range, text, &log});
    });
  }
  if (events.empty()) return;
  // A range may end on another thread than it started on.
  std::stable_sort(events.begin(), events.end(),
                   [](const RangeEvent& a, const RangeEvent& b) { return a.record.time < b.record.time; });

  Trace& draft = builder.draft();
  Time last_seen = process.time(events.back().record.time);
  for (CallId call = process.first_call; call < draft.calls.size(); ++call) {
    last_seen = std::max(last_seen, draft.calls[call].end);
  }
  std::map<std::pair<const Log*, std::uint64_t>, std::vector<std::uint32_t>> open;
  std::map<std::int64_t, std::string_view> thread_names;
  for (const auto& [record, text, log] : events) {
    using enum records::RangeAction;
    const Time time = process.time(record.time);
    const std::pair key{record.action == push || record.action == pop ? log : nullptr, record.key};
    if (record.action == name_thread) {
      thread_names[static_cast<std::int64_t>(record.key)] = text;
    } else if (record.action == push || record.action == start || record.action == mark) {
      const Time until = record.action == mark ? time : end_of_recording(process, time, last_seen);
      const auto row =
          draft.ranges.push_back({time, until, thread_of(process, *log, builder), builder.name(text)});
      if (record.action != mark) open[key].push_back(row);
    } else if (const auto rows = open.find(key); rows != open.end()) {
      const std::uint32_t row = rows->second.back();
      draft.ranges.column<&Range::end>()[row] =
          std::clamp(time, draft.ranges[row].start, draft.ranges[row].end);
      rows->second.pop_back();
      if (rows->second.empty()) open.erase(rows);
    }
  }
  for (const auto& [tid, thread] : process.threads) {
    if (thread_names.contains(tid)) draft.threads[thread].name = thread_names[tid];
  }
}

}  // namespace truelap::launch
