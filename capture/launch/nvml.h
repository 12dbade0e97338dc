#pragma once

// NVML comes with the driver, and its header is not in every toolkit, so it is loaded at run time. Only
// queries are bound: nothing here can change a card's settings.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/rows.h"

namespace truelap::launch {

class Nvml {
 public:
  struct Gpu {
    void* handle = nullptr;
    std::string uuid;  ///< "GPU-5f1c…"
    std::string name;
    int top_sm_mhz = -1;
    int compute_capability = 0;              ///< 10 × major + minor; zero if unknown.
    std::int64_t link_bytes_per_second = 0;  ///< Of its PCIe link at best, one way; zero if unknown.
  };

  /// Throws Error if the library is absent or does not start.
  Nvml();
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml();

  std::string driver_version() const;
  /// Those that this user may see.
  std::vector<Gpu> gpus() const;
  /// Clocks, throttle reasons, power and temperature; a denied one stays negative.
  Condition state(const Gpu& gpu) const;
  /// The processes with a CUDA context and the clients of MPS, as the driver numbers them: in a container,
  /// not as we do.
  std::optional<std::vector<std::int64_t>> processes(const Gpu& gpu) const;

 private:
  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const;

  bool add_processes(const char* query, const Gpu& gpu, std::vector<std::int64_t>& pids) const;

  void* library_ = nullptr;
};

}  // namespace truelap::launch
