#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/trace.h"

namespace truelap::work {

struct Percentiles {
  Duration minimum{};
  Duration median{};
  Duration p95{};
  Duration p99{};
  Duration maximum{};
};

/// Nearest-rank percentiles of at least one duration. O(n).
Percentiles percentiles_of(std::vector<Duration> durations);

/// All launches of one kernel with one launch shape, or of one graph.
struct KernelRow {
  WorkId work = 0;
  std::string name;   ///< Demangled.
  std::string shape;  ///< "(132,1,1) x (256,1,1)"; empty if unknown.
  std::uint64_t launches = 0;
  std::optional<Duration> sum;                ///< Absent if the source has no durations.
  std::optional<Percentiles> spread;          ///< Absent unless each launch's duration is known.
  std::optional<Percentiles> spread_of_name;  ///< Over all the rows that have this one's name.
};

/// As `KernelRow::shape`.
std::string shape_of(const Work& work);

/// From the run's operations and summaries, largest sum first. O(n).
std::vector<KernelRow> kernel_table(const Trace& trace);

/// One row for each kernel of a `kernel_table`. One with several shapes says how many in place of a shape.
std::vector<KernelRow> with_shapes_joined(const std::vector<KernelRow>& rows);

}  // namespace truelap::work
