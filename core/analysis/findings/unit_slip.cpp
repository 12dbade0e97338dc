#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_unit_slip(const Subject& subject) {
  for (const std::uint32_t id : subject.printed) {
    const printed::PrintedNumber& number = subject.all_printed[id];
    const Duration stated = number.stated_unit.value_or(number.unit);
    if (stated == number.unit) continue;
    Finding finding = subject.about_printed(id);
    finding.size = number.value;
    return finding.with("unit", number.unit)
        .with("stated_unit", stated)
        .with("factor", std::max(stated, number.unit) / std::min(stated, number.unit))
        .with("too_large", stated > number.unit);
  }
  return std::nullopt;
}

}  // namespace truelap::findings
