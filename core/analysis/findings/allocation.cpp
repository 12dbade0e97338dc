#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_allocation(const Subject& subject) {
  std::optional<Finding> finding = subject.where_spent({Term::allocation});
  if (!finding) return finding;
  const Reading reading = subject.reading(*finding);
  finding->evidence.call = subject.spans.first_call(CallList::memory, reading);
  const CallId longest =
      work::first_call_from(subject.trace, finding->evidence.interval.value_or(reading.window).start + 1ns);
  if (longest > 0 && subject.trace.calls[longest - 1].thread == reading.thread)
    subject.with_line_of(longest - 1, *finding);
  return finding->with("allocation", finding->size)
      .with("calls", subject.spans.count_calls(CallList::memory, reading));
}

}  // namespace truelap::findings
