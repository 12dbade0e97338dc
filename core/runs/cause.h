#pragma once

#include "core/runs/subject.h"

namespace truelap::runs {

/// Where a difference between two sets of runs lies.
enum class Locus : std::uint8_t { unknown, kernel, around, both };
std::string_view name_of(Locus locus);

struct TermShift {
  Term term = Term::unexplained;
  Duration by{};
};

/// What separates two sets of runs of one subject.
struct Cause {
  enum class Reason : std::uint8_t {
    none,       ///< The time round the work changed, in a term that no finding covers.
    term,       ///< The first of `terms`.
    shared,     ///< Another process was on the GPU.
    more_work,  ///< `slow` and `fast` are operations a reading.
    sm_clock,   ///< They are MHz.
    memory_clock,
    unexplained,  ///< By the GPU's conditions.
    unsampled,    ///< Those are unavailable.
  };

  SubjectKind kind = SubjectKind::stopwatch;
  Locus locus = Locus::unknown;
  std::vector<TermShift> terms;  ///< Those with a tenth of the difference or more, largest first.
  /// The finding that names it, such as "shared-gpu" or "gpu-idle". Empty if nothing recorded does.
  std::string_view id;
  Reason reason = Reason::none;
  double slow = 0;  ///< In the slower runs.
  double fast = 0;
  std::uint32_t throttle_reasons = 0;
};

/// Why `to` reads differently from `from`. Both hold at least one value.
Cause explain_difference(SubjectKind kind, const std::vector<RunValue>& from,
                         const std::vector<RunValue>& to);

}  // namespace truelap::runs
