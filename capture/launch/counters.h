#pragma once

// The launcher's side of the counters run.

#include <cstdint>
#include <filesystem>
#include <string>

#include "capture/launch/environment.h"
#include "core/model/trace_builder.h"

namespace truelap::launch {

constexpr const char* counters_library = "libtruelap_counters.so";
constexpr const char* counters_remedy =
    "Run as root (in a container, with CAP_SYS_ADMIN), or allow them for all users: put \"options nvidia "
    "NVreg_RestrictProfilingToAdminUsers=0\" in a file in /etc/modprobe.d and reboot.";

struct CounterOptions {
  bool wanted = false;
  std::string kernel;          ///< A POSIX extended expression to find in the demangled name; empty: all.
  std::uint32_t launches = 3;  ///< Of each kernel and launch shape.
};

/// It is built only with the CUDA Toolkit 12.6 or later.
bool has_counters_library();

/// Makes a target load the counters library, which writes into `folder`.
void inject_counters(Environment& environment, const CounterOptions& options,
                     const std::filesystem::path& folder, const std::string& cupti);

/// Adds one summary for each kernel, shape and device that was counted, or a notice that says why none was.
void add_counters(const std::filesystem::path& folder, TraceBuilder& builder);

}  // namespace truelap::launch
