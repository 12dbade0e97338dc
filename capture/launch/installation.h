#pragma once

// What a recording needs from this machine.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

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

using Folders = std::vector<std::filesystem::path>;

/// Those that a variable such as PATH lists.
Folders folders_in(const char* variable);

}  // namespace truelap::launch
