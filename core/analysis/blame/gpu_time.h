#pragma once

#include "core/analysis/work/teams.h"

namespace truelap::blame {

/// What the GPU did with one process's work, over some stretch.
struct GpuTime {
  work::Coverage busy;
  work::Coverage kernels;
  work::Coverage queued;   ///< Idle between operations that were both waiting: the GPU's own gaps.
  work::Coverage starved;  ///< Idle because the next operation had not been submitted.
  work::Coverage tracer;   ///< The recorder was at work on one of the threads.
};

/// Linear in the operations there.
GpuTime gpu_time_of(const work::RunIndex& index, const work::Team& team, Interval interval);

}  // namespace truelap::blame
