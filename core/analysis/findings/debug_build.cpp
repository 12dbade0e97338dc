#include "core/analysis/findings/subject.h"

namespace truelap::findings {

std::optional<Finding> find_debug_build(const Subject& subject) {
  const Reading typical = subject.typical();
  const OperationId main = subject.main_kernel(typical);
  if (main == no_id || !subject.trace.work_of(main).is_debug_build ||
      cause_parts * typical.own.kernel_sum < typical.value)
    return std::nullopt;
  Finding finding = subject.about_typical(typical.own.kernel_sum);
  finding.evidence.operation = main;
  return finding.with("kernel", subject.name_of_operation(main));
}

}  // namespace truelap::findings
