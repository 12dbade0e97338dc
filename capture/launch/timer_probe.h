#pragma once

// Measures this machine's timers, with no tracing.

#include <optional>
#include <string>
#include <vector>

#include "core/model/time.h"

namespace truelap::launch {

struct TimerFigure {
  std::string name;
  std::optional<Duration> step;  ///< The least difference seen between two values.
  Duration cost{};               ///< The median of many.
};

std::vector<TimerFigure> probe_host_clocks();

/// Starts CUDA in this process and launches `rounds` empty kernels on the first GPU. Throws Error.
std::vector<TimerFigure> probe_gpu_timers(int rounds);

}  // namespace truelap::launch
