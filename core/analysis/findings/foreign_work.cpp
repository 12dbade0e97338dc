#include <algorithm>

#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_foreign_work(const Subject& subject) {
  std::optional<Finding> finding = subject.where_spent({Term::foreign});
  if (!finding) return finding;
  finding->with("foreign", finding->size);
  const std::optional<Interval> stretch = finding->evidence.interval;
  if (!stretch) return finding;
  const Operations& operations = subject.trace.operations;
  const std::size_t end = operations.first_from(stretch->start + 1ns);
  constexpr std::size_t furthest_back = 10'000;  // Bounds the search behind a long kernel.
  for (std::size_t id = end; id-- > end - std::min(end, furthest_back);) {
    if (operations[id].end <= stretch->start) continue;
    finding->evidence.operation = id;
    if (operations[id].call == no_id && !subject.trace.gaps.empty()) finding->with("is_earlier", true);
    return finding->with("kernel", subject.name_of_operation(id))
        .with("stream", subject.trace.streams[operations[id].stream].number);
  }
  return finding;
}

}  // namespace truelap::findings
