#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/gate/suppressions.h"
#include "core/runs/compare.h"

namespace truelap::gate {

/// From best to worst: a known failure outranks a doubt.
enum class CheckOutcome : std::uint8_t { passed, cannot_tell, failed };
std::string_view name_of(CheckOutcome outcome);

struct CheckOptions {
  std::optional<Verdict> fail_on = Verdict::wrong;  ///< This verdict and worse.
  std::vector<std::string> failing_findings;        ///< Whatever the verdict.
  std::vector<Suppression> suppressions;
};

struct Problem {
  CheckOutcome outcome = CheckOutcome::failed;
  std::string what;  ///< A verdict, a finding's id, "regression", "incomplete" or "empty".
  std::string id;    ///< Of the stopwatch or kernel; empty for the capture as a whole.
  std::string title;
  std::string message;
  std::string fix;
  bool suppressed = false;
  std::string pattern;           ///< What a suppression must name, if the id will not do.
  Location at;                   ///< The stopwatch's stop.
  std::filesystem::path folder;  ///< Where the program ran.
};

struct CheckResult {
  CheckOutcome outcome = CheckOutcome::passed;
  std::string headline;
  std::vector<Problem> problems;     ///< Worst first, suppressed ones last.
  std::vector<std::string> checked;  ///< The ids of the stopwatches.
  std::vector<std::string> notes;
  std::optional<runs::Comparison> comparison;
};

/// `comparison`, if given, has the baseline as A and `runs` as B. No suppression makes an empty or incomplete
/// capture pass.
CheckResult check(const runs::Runs& runs, std::optional<runs::Comparison> comparison,
                  const CheckOptions& options = {});

}  // namespace truelap::gate
