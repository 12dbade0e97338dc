#pragma once

// What is known of a kernel's counters, whatever measured them. Nothing here is guessed: unknown is absent.

#include <optional>
#include <string>
#include <vector>

#include "core/model/trace.h"

namespace truelap::cycles {

/// One cycle counter over the GPU's SMs.
struct SmCycles {
  std::optional<double> sum;
  std::optional<double> mean;
  std::optional<double> minimum;
  std::optional<double> maximum;
};

/// Of an L2 or DRAM transaction, which Nsight Compute calls a sector.
constexpr double bytes_per_transaction = 32;

struct Traffic {
  std::optional<double> bytes;
  std::optional<double> bytes_per_second;
};

/// Per launch.
struct KernelCounts {
  std::string name;  ///< Demangled; empty for typed numbers.
  std::string shape;
  std::string device;
  std::uint64_t launches = 1;
  std::optional<double> blocks;

  SmCycles elapsed;  ///< Ticks on every SM for as long as the kernel lasts.
  SmCycles active;   ///< Ticks on an SM only while it has a warp.
  Traffic l2;
  Traffic dram;

  std::optional<double> sms;
  std::optional<double> nominal_hz;   ///< The card's top clock, or the one that was typed.
  std::optional<double> sampled_hz;   ///< Seen through NVML, or reported by the profiler.
  std::optional<double> traced_ns;    ///< From a run without counters.
  std::optional<double> profiled_ns;  ///< Measured along with the counters.
};

/// "gemm  (132,1,1) x (256,1,1)  on NVIDIA H200"
std::string title_of(const KernelCounts& counts);

/// The capture's kernels that have a cycle or traffic counter, in order. Each takes its traced duration from
/// the same kernel in the runs without counters.
std::vector<KernelCounts> kernel_counts(const Capture& capture);

}  // namespace truelap::cycles
