#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_printed_zero(const Subject& subject) {
  const printed::Quote& quote = subject.stopwatch.quote;
  const Reading typical = subject.typical();
  if (quote.zero.empty() || typical.value <= 0ns) return std::nullopt;
  Finding finding{.basis = Basis::inferred,
                  .size = typical.value,
                  .readings = static_cast<std::uint32_t>(subject.stopwatch.readings.size()),
                  .evidence = {.reading = subject.stopwatch.typical}};
  return finding.with("printed", quote.zero)
      .with("reading", typical.value)
      .with("last_digit", quote.last_digit);
}

}  // namespace truelap::findings
