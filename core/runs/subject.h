#pragma once

// A subject is one thing that is followed from run to run: a stopwatch, a kernel or a printed number.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/analysis.h"
#include "core/analysis/work/conditions.h"

namespace truelap::runs {

/// The analyses of a capture's runs, in the capture's order.
using Runs = std::vector<const Analysis*>;

enum class SubjectKind : std::uint8_t { stopwatch, kernel, printed };
std::string_view name_of(SubjectKind kind);

/// One run's measurements of a subject: steady readings, launches, or the times that it was printed.
struct RunValue {
  std::uint32_t run = 0;   ///< Into Runs.
  std::uint32_t item = 0;  ///< In that run: a StopwatchId, a WorkId, or an index into `Analysis::printed`.
  std::uint64_t count = 0;
  Duration typical{};  ///< The mean of the middle half, which is the median for up to three.
  Duration spread{};   ///< A standard deviation that ignores outliers.
  Duration total{};
  std::optional<Ledger> ledger;  ///< Of the same middle half, where a stopwatch's work was traced.
  double operations = 0;         ///< In a reading of that half.
  work::GpuState gpu;
  std::uint32_t group = no_id;  ///< Of the stopwatch, if the subject is one of its groups.
};

struct RunSubject {
  SubjectKind kind = SubjectKind::stopwatch;
  std::string id;      ///< A stopwatch's id, a kernel's demangled name, or a printed number's line.
  std::string name;    ///< "bench.cu:41-45", "gemm", "Time: # msec"
  std::string detail;  ///< A stopwatch's timer and label, or a kernel's launch shape.
  std::string work;    ///< The kernels that a stopwatch times. It still matches by these if its id changes.
  Duration step{};     ///< Of its timer.
  std::vector<RunValue> values;  ///< In order of run; a run that lacks the subject has none.

  std::string group;  ///< The label of one group of a stopwatch.

  std::string title() const {
    return name + (detail.empty() ? "" : "  " + detail) + (group.empty() ? "" : "  " + group);
  }
};

enum class Grouping : std::uint8_t { pooled, with_groups };

/// The user's stopwatches with a verdict, the kernels, and the printed numbers of the `chosen` runs, matched.
std::vector<RunSubject> subjects_of(const Runs& runs, const std::vector<std::uint32_t>& chosen,
                                    Grouping grouping = Grouping::pooled);

/// For each of `later`, the index of the same subject in `earlier`, or no_id. Lines may have moved,
/// stopwatches may have been added, and kernels may have changed shape or name. O(n log n).
std::vector<std::uint32_t> match_subjects(const std::vector<RunSubject>& earlier,
                                          const std::vector<RunSubject>& later);

/// The measurements behind `value`, in order of time: what a histogram or strip plot draws.
std::vector<Duration> measurements_of(const Runs& runs, SubjectKind kind, const RunValue& value);

std::vector<double> typical_ns(const std::vector<RunValue>& values);
/// Absent unless every value has a ledger.
std::optional<Ledger> mean_ledger(const std::vector<RunValue>& values);
work::GpuState mean_state(const std::vector<RunValue>& values);

}  // namespace truelap::runs
