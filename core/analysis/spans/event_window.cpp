#include "core/analysis/spans/event_window.h"

namespace truelap::spans {
namespace {

// Typical of a Hopper card, by CUPTI's event timestamps.
constexpr Duration record_after_work = 2us;
constexpr Duration record_after_call = 2us;
constexpr Duration work_after_record = 1us;

bool was_queued(const Trace& trace, const work::RecordBounds& record) {
  return record.work_done >= trace.calls[record.call].end;
}

}  // namespace

Time likely_time(const Trace& trace, const work::RecordBounds& record) {
  const Time unhindered =
      std::max(record.earliest + record_after_work, trace.calls[record.call].end + record_after_call);
  return std::max(record.earliest, std::min(unhindered, record.latest - work_after_record));
}

PlacedWindow place_window(const Trace& trace, const work::RecordBounds& start, const work::RecordBounds& stop,
                          Duration length) {
  const Interval bounds{std::max(start.earliest, stop.earliest - length),
                        std::min(start.latest, stop.latest - length)};
  if (bounds.start > bounds.end) {
    const bool is_too_long = start.earliest + length > stop.latest;
    const Time from = is_too_long ? start.earliest : start.latest;
    return {{from, std::max(from, is_too_long ? stop.latest : stop.earliest)}, {from, from}};
  }
  // A record that waited behind work follows it closely. One on an idle GPU can lag its call by much more.
  const bool trust_start = was_queued(trace, start) && !was_queued(trace, stop);
  const Time by_start = likely_time(trace, start);
  const Time by_stop = likely_time(trace, stop) - length;
  const Time guess = trust_start ? by_start : was_queued(trace, stop) ? by_stop : std::max(by_start, by_stop);
  const Time from = std::clamp(guess, bounds.start, bounds.end);
  return {{from, from + length}, bounds};
}

}  // namespace truelap::spans
