#include "core/analysis/verdicts/rules.h"

namespace truelap::verdicts {

bool leaves_side_work(const spans::Spans& spans, const ledgers::Reading& reading) {
  if (reading.symptoms.staged) return true;
  if (2 * reading.missed > reading.own.busy) return false;
  if (spans.stopwatches[reading.stopwatch].kind == spans::StopwatchKind::event) return true;
  // A host clock must have waited for every kernel, and left only copies on other streams.
  const Time done =
      spans.index->order().known_done(spans.trace().threads[reading.thread].process, reading.window.end);
  const work::Submissions& submitted = spans.submissions(reading);
  const work::Positions own = submitted.of_calls(reading.first_call, reading.end_call);
  std::uint32_t after_kernels = own.end;
  constexpr std::uint32_t most_copies = 64;  // Bounds the search; a prefetch is a few copies.
  while (after_kernels > own.first && own.end - after_kernels < most_copies &&
         !submitted.is_kernel(submitted[after_kernels - 1]))
    --after_kernels;
  if (after_kernels == own.first) return false;
  bool is_side_work = true;
  submitted.find(
      own, [&](Interval extent) { return is_side_work && extent.end > done; },
      [&](std::uint32_t at) {
        is_side_work = !submitted.is_kernel(submitted[at]) &&
                       submitted[at].stream != submitted[after_kernels - 1].stream;
      });
  return is_side_work && spans.index->calls().first(work::CallList::waits, std::array{reading.thread},
                                                    reading.first_call, reading.end_call) != no_id;
}

bool was_stepped(const spans::Spans& spans, const ledgers::Reading& reading) {
  // The thread can be descheduled between taking the value and taking its time on the trace's clock.
  constexpr Duration slowest_read = 1ms;
  const spans::Stopwatch& stopwatch = spans.stopwatches[reading.stopwatch];
  if (stopwatch.kind != spans::StopwatchKind::host) return false;
  const HostClock& clock = spans.trace().clocks[stopwatch.clock];
  return clock.kind == ClockKind::settable &&
         std::chrono::abs(reading.ledger[ledgers::Term::clock]) > 2 * clock.step + slowest_read;
}

}  // namespace truelap::verdicts
