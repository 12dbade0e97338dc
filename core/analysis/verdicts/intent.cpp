#include "core/analysis/verdicts/intent.h"

#include <algorithm>

#include "core/model/text.h"

namespace truelap::verdicts {

bool times_submission(const spans::Spans& spans, const Stopwatch& stopwatch, const Stopwatch& partner) {
  if (stopwatch.kind != spans::StopwatchKind::host || partner.kind != spans::StopwatchKind::event ||
      partner.verdict == Verdict::wrong)
    return false;
  if (spans.sites->origin_of_read(stopwatch.start.site) == spans::Origin::timing_library)
    return spans.sites->are_in_one_call(stopwatch.start.site, partner.start.site);
  const std::string caption = lower_case(stopwatch.quote.caption);
  return std::ranges::any_of(
      std::array{"cpu", "submi", "launch", "queu", "dispatch", "issu", "overhead"},
      [&caption](const char* word) { return caption.find(word) != std::string::npos; });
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
