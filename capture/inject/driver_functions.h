#pragma once

#include <cstdint>
#include <optional>

#include "core/records/records.h"

namespace truelap::inject {

/// What a call means to the recorder, beyond being logged.
enum class Effect : std::uint8_t {
  none,
  stream_in_config,  ///< The first argument is a CUlaunchConfig.
  context_argument,  ///< The first argument is the context, or null for the current one.
  prefetches,        ///< The arguments begin with the address, the size and the device.
  prefetches_to_location,
  // Calls with the effects below are followed before tracing starts too.
  manages_memory,
  ends_context,
  creates_graph,
  // Calls with the effects below are not logged.
  creates_event,
  opens_event,
  finds_code,  ///< Where lazy loading finds that a library has no code for this GPU.
  ends_stream,
  begins_capture,
  ends_capture,
  starts_profiler,
  stops_profiler,
};

/// A driver function that the recorder follows. Offsets are into CUPTI's structure of its arguments.
struct DriverFunction {
  static constexpr int no_argument = -1;

  const char* name = nullptr;
  records::CallKind kind = records::CallKind::other;
  int stream = no_argument;
  int handle = no_argument;
  Effect effect = Effect::none;
  bool per_thread = false;  ///< The null stream means the thread's own.
  /// If it allocates or frees. A sized allocation's arguments begin with where the address goes, and the
  /// size.
  std::optional<records::MemoryKind> memory;
};

/// Looks a function up by CUPTI's name for it, whatever its version and default stream.
std::optional<DriverFunction> driver_function(const char* name);

}  // namespace truelap::inject
