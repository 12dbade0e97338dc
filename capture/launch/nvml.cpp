#include "capture/launch/nvml.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>

#include "core/model/error.h"

namespace truelap::launch {
namespace {

// From nvml.h.
constexpr int nvml_success = 0;
constexpr int nvml_insufficient_size = 7;
constexpr int nvml_function_not_found = 13;
constexpr int nvml_sm_clock = 1;
constexpr int nvml_memory_clock = 2;
constexpr int nvml_die_temperature = 0;
constexpr unsigned nvml_text_size = 96;

struct NvmlProcess {
  unsigned pid;
  unsigned long long used_memory;
  unsigned gpu_instance;
  unsigned compute_instance;
};

}  // namespace

template <class... Arguments>
int Nvml::call(const char* name, Arguments... arguments) const {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
  return function ? function(arguments...) : nvml_function_not_found;
}

// The library is never unloaded: it leaves threads behind.
Nvml::Nvml() : library_(dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL)) {
  if (!library_) throw Error("libnvidia-ml.so.1 was not found");
  if (const int result = call("nvmlInit_v2"); result != nvml_success) {
    throw Error(fmt::format("NVML did not start (error {})", result));
  }
}

Nvml::~Nvml() {
  call("nvmlShutdown");
}

std::string Nvml::driver_version() const {
  std::array<char, nvml_text_size> text{};
  call("nvmlSystemGetDriverVersion", text.data(), nvml_text_size);
  return text.data();
}

std::vector<Nvml::Gpu> Nvml::gpus() const {
  unsigned count = 0;
  call("nvmlDeviceGetCount_v2", &count);
  std::vector<Gpu> found;
  for (unsigned index = 0; index < count; ++index) {
    Gpu gpu;
    std::array<char, nvml_text_size> uuid{};
    std::array<char, nvml_text_size> name{};
    if (call("nvmlDeviceGetHandleByIndex_v2", index, &gpu.handle) != nvml_success) continue;
    if (call("nvmlDeviceGetUUID", gpu.handle, uuid.data(), nvml_text_size) != nvml_success) continue;
    call("nvmlDeviceGetName", gpu.handle, name.data(), nvml_text_size);
    gpu.uuid = uuid.data();
    gpu.name = name.data();
    unsigned mhz = 0;
    if (call("nvmlDeviceGetMaxClockInfo", gpu.handle, nvml_sm_clock, &mhz) == nvml_success)
      gpu.top_sm_mhz = mhz;
    int major = 0, minor = 0;
    call("nvmlDeviceGetCudaComputeCapability", gpu.handle, &major, &minor);
    gpu.compute_capability = 10 * major + minor;
    // Of one lane, by generation, in MB/s.
    constexpr std::array<std::int64_t, 7> lane_rates{0, 250, 500, 985, 1969, 3938, 7563};
    unsigned generation = 0, lanes = 0;
    call("nvmlDeviceGetMaxPcieLinkGeneration", gpu.handle, &generation);
    call("nvmlDeviceGetMaxPcieLinkWidth", gpu.handle, &lanes);
    if (generation < lane_rates.size())
      gpu.link_bytes_per_second = lane_rates[generation] * lanes * 1'000'000;
    found.push_back(std::move(gpu));
  }
  return found;
}

Condition Nvml::state(const Gpu& gpu) const {
  const auto query = [&](const char* name, auto... which) -> std::int32_t {
    unsigned value = 0;
    return call(name, gpu.handle, which..., &value) == nvml_success ? static_cast<std::int32_t>(value) : -1;
  };
  Condition state{.sm_mhz = query("nvmlDeviceGetClockInfo", nvml_sm_clock),
                  .memory_mhz = query("nvmlDeviceGetClockInfo", nvml_memory_clock),
                  .milliwatts = query("nvmlDeviceGetPowerUsage"),
                  .celsius = query("nvmlDeviceGetTemperature", nvml_die_temperature)};
  unsigned long long reasons = 0;
  // The second is the name before driver 535.
  if (call("nvmlDeviceGetCurrentClocksEventReasons", gpu.handle, &reasons) == nvml_success ||
      call("nvmlDeviceGetCurrentClocksThrottleReasons", gpu.handle, &reasons) == nvml_success) {
    state.throttle_reasons = static_cast<std::int32_t>(reasons & INT32_MAX);
  }
  return state;
}

bool Nvml::add_processes(const char* query, const Gpu& gpu, std::vector<std::int64_t>& pids) const {
  std::vector<NvmlProcess> listed(16);
  for (int attempt = 0; attempt < 3; ++attempt) {
    unsigned count = listed.size();
    const int result = call(query, gpu.handle, &count, listed.data());
    if (result == nvml_success) {
      for (std::size_t i = 0; i < count && i < listed.size(); ++i) pids.push_back(listed[i].pid);
      return true;
    }
    if (result != nvml_insufficient_size) break;
    listed.resize(count + 16);
  }
  return false;
}

std::optional<std::vector<std::int64_t>> Nvml::processes(const Gpu& gpu) const {
  std::vector<std::int64_t> pids, clients;
  if (!add_processes("nvmlDeviceGetComputeRunningProcesses_v3", gpu, pids)) return std::nullopt;
  // Under MPS the first list has its server, which does the clients' work and is no other user.
  add_processes("nvmlDeviceGetMPSComputeRunningProcesses_v3", gpu, clients);
  return clients.empty() ? pids : clients;
}

}  // namespace truelap::launch
