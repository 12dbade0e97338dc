#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_per_iteration(const Subject& subject) {
  for (const std::uint32_t id : subject.printed) {
    const printed::PrintedNumber& number = subject.all_printed[id];
    if (number.divisor == 1) continue;
    Finding finding = subject.about_printed(id);
    const Duration whole = number.value * static_cast<std::int64_t>(number.divisor);
    finding.size = whole - number.value;
    return finding.with("divisor", number.divisor).with("reading", whole);
  }
  return std::nullopt;
}

}  // namespace truelap::findings
