#pragma once

// What the stand-ins for the driver and CUPTI share. The GPU is a set of queues that work off in real time.

#include <cupti.h>

#include <array>
#include <atomic>
#include <cstdint>

struct CUstream_st {
  std::uint32_t number = 0;
  unsigned flags = 0;
  std::int64_t busy_until = 0;
  CUgraph capture = nullptr;
  int holds = 0;
};

namespace truelap::test_double {

struct Operation {
  CUpti_ActivityKind kind;
  std::uint32_t correlation;
  std::uint32_t stream;
  std::int64_t start;
  std::int64_t end;
  std::uint64_t bytes;
  std::uint64_t address = 0;
  bool is_prefetch = false;
};

/// How CUPTI hears from the driver.
struct Tool {
  /// Returns whether a subscriber heard.
  std::atomic<bool (*)(const char* name, const CUpti_CallbackData&)> on_call = nullptr;
  std::atomic<void (*)(const Operation&)> on_operation = nullptr;
  std::atomic<int> launching = 0;  ///< Threads between the callbacks of a launch.
  std::atomic<bool> splits_graphs = true;
  std::atomic<bool> traces_kernels = false;
  std::atomic<bool> has_traced_whole_graphs = false;
};
extern Tool tool;

std::int64_t now();
CUstream_st& stream_of(CUstream stream, bool per_thread = false);

}  // namespace truelap::test_double
