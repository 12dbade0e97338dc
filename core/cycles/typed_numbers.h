#pragma once

#include <string>
#include <vector>

#include "core/cycles/counts.h"

namespace truelap::cycles {

/// Numbers as the user typed them, with their units; empty where not given.
struct TypedNumbers {
  std::string cycles;         ///< Elapsed, summed over SMs: "15,530,199".
  std::string active_cycles;  ///< Summed over SMs.
  std::string sms;
  std::string clock;         ///< "820MHz"
  std::string duration;      ///< "2.18 ms"
  std::string bytes;         ///< "125.6MB"
  std::string transactions;  ///< Of 32 bytes.
  std::string throughput;    ///< "56.98GB/s"
};

/// Puts the typed numbers in the place of each kernel's own; with no kernels, they are the one kernel. Throws
/// Error for a number that cannot be read, or that would describe several kernels at once.
std::vector<KernelCounts> with_typed_numbers(std::vector<KernelCounts> kernels, const TypedNumbers& typed);

}  // namespace truelap::cycles
