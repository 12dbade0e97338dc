#pragma once

// What a recording needs from this machine.

#include <filesystem>
#include <optional>
#include <string>

namespace truelap::launch {

/// The folder of the libraries that run inside the target: lib/truelap beside this program's bin.
std::filesystem::path recorder_folder();

constexpr const char* clocks_library = "libtruelap_clocks.so";
constexpr const char* inject_library = "libtruelap_inject.so";

/// The newest CUDA that the driver supports, as 1000 × major + 10 × minor; nothing without a driver.
/// It does not start CUDA.
std::optional<int> driver_cuda_version();

/// The file that running `name` would start, as a shell finds it.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// The newest CUPTI that the driver can serve, looking in the Python environment of `program` (which may be
/// empty), the active Python environment, the library path and the CUDA Toolkit.
std::optional<std::filesystem::path> find_cupti(int driver_version, const std::string& program);

}  // namespace truelap::launch
