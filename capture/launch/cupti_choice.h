#pragma once

// Which of the machine's copies of CUPTI a recording uses.

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace truelap::launch {

struct CuptiLibrary {
  std::filesystem::path path;
  int version = 0;  ///< As cuptiGetVersion gives it.
  bool is_on_library_path = false;
};

/// "12.8", "13.0".
std::string cupti_release(int version);

/// Capabilities are 10 × major + minor.
bool supports_all(int version, std::span<const int> capabilities);

/// First one that supports the GPUs; then the highest major release; then one that the user put on the
/// library path; then the newest; then the first.
std::optional<CuptiLibrary> best_cupti(std::span<const CuptiLibrary> found,
                                       std::span<const int> capabilities);

/// Empty without NVML.
std::vector<int> gpu_capabilities();

/// The best that the driver can serve, from the library path, the Python environment of `program` (which may
/// be empty), the active Python environment and the CUDA Toolkit.
std::optional<CuptiLibrary> find_cupti(int driver_version, const std::string& program);

}  // namespace truelap::launch
