#include "core/analysis/verdicts/intent.h"

#include <algorithm>

#include "core/model/text.h"

namespace truelap::verdicts {

spans::StopwatchId timer_of_submitted_work(const spans::Spans& spans, const Stopwatch& stopwatch,
                                           const std::vector<Stopwatch>& all) {
  if (stopwatch.kind != spans::StopwatchKind::host) return no_id;
  const std::string caption = lower_case(stopwatch.quote.caption);
  const auto says = [&caption](std::initializer_list<const char*> words) {
    return std::ranges::any_of(
        words, [&caption](const char* word) { return caption.find(word) != std::string::npos; });
  };
  const bool says_submitting = says({"submi", "launch", "queu", "dispatch", "issu", "overhead"});
  if (stopwatch.partner != no_id && all[stopwatch.partner].verdict != Verdict::wrong) {
    const bool is_librarys =
        spans.sites->origin_of_read(stopwatch.start.site) == spans::Origin::timing_library;
    if (is_librarys ? spans.sites->are_in_one_call(stopwatch.start.site, all[stopwatch.partner].start.site)
                    : says_submitting || says({"cpu"}))
      return stopwatch.partner;
  }
  const auto is_total = [&](const Stopwatch& other) {
    return other.kind == spans::StopwatchKind::host && other.verdict == Verdict::sound &&
           spans.readings[other.readings.back()].start == spans.readings[stopwatch.readings.back()].start;
  };
  const auto total = says_submitting ? std::ranges::find_if(all, is_total) : all.end();
  return total == all.end() ? no_id : static_cast<spans::StopwatchId>(total - all.begin());
}

KernelTimers::KernelTimers(const ledgers::Ledgers& ledgers) {
  for (const spans::Stopwatch& stopwatch : ledgers.spans->stopwatches) {
    const auto has_kernels = [&](spans::ReadingId id) { return ledgers.readings[id].own.kernels > 0; };
    if (stopwatch.start.site != no_id && std::ranges::any_of(stopwatch.readings, has_kernels))
      lines_.insert(lines_of(stopwatch));
  }
}

std::string KernelTimers::lines_of(const spans::Stopwatch& stopwatch) {
  return stopwatch.timer + '\n' + stopwatch.timed_start.text() + '\n' + stopwatch.timed_stop.text();
}

}  // namespace truelap::verdicts
