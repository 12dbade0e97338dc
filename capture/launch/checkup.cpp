#include "capture/launch/checkup.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "capture/launch/counters.h"
#include "capture/launch/cupti_choice.h"
#include "capture/launch/installation.h"
#include "capture/launch/nvml.h"
#include "capture/launch/recording.h"
#include "core/model/error.h"

namespace truelap::launch {
namespace {

CheckupItem check_driver(std::optional<int> version) {
  if (!version) {
    return {"driver", false, "libcuda.so.1 does not load",
            "Install the NVIDIA driver; start a container with access to the GPU. Captures open without it."};
  }
  const bool recent = *version >= 12000;
  return {"driver", recent, fmt::format("supports CUDA {}.{}", *version / 1000, *version % 1000 / 10),
          recent ? "" : "Update the driver to 525 or later: recording needs CUDA 12."};
}

CheckupItem check_recorder() {
  const std::filesystem::path library = recorder_folder() / inject_library;
  if (exists(library)) return {"recorder", true, library};
  return {"recorder", false, library.string() + " is missing",
          "Install the CUDA Toolkit (12 or later) and build again, or unpack Truelap's archive here."};
}

CheckupItem check_cupti(std::optional<int> version) {
  constexpr int newest_known = 13000;
  if (const auto found = find_cupti(version.value_or(newest_known), "")) {
    if (supports_all(found->version, gpu_capabilities())) return {"cupti", true, found->path};
    return {"cupti", false,
            fmt::format("{} is CUPTI {}, which does not support every GPU here", found->path.string(),
                        cupti_release(found->version)),
            "GPUs before Turing need CUPTI 12, and Blackwell 12.8 or later. Install one, or give record its "
            "path with --cupti."};
  }
  return {
      "cupti", false, "no libcupti.so that the driver can serve was found",
      "Install the CUDA Toolkit, or activate a Python environment with PyTorch or nvidia-cuda-cupti, or give "
      "record its path with --cupti."};
}

CheckupItem check_nvml() {
  const char* remedy =
      "NVML comes with the driver; a container needs the \"utility\" driver capability. Recording works "
      "without "
      "it, but cannot see clocks or other processes.";
  try {
    const Nvml nvml;
    std::vector<std::string> parts{"driver " + nvml.driver_version()};
    bool complete = true;
    for (const Nvml::Gpu& gpu : nvml.gpus()) {
      const int mhz = nvml.state(gpu).sm_mhz;
      const auto processes = nvml.processes(gpu);
      complete = complete && mhz >= 0 && processes;
      parts.push_back(
          fmt::format("{}: {}, {}", gpu.name,
                      mhz < 0 ? "clock unavailable" : fmt::format("{} of {} MHz", mhz, gpu.top_sm_mhz),
                      processes ? fmt::format("processes: {}", processes->size()) : "processes unavailable"));
    }
    complete = complete && parts.size() > 1;
    return {"nvml", complete, fmt::to_string(fmt::join(parts, "; ")), complete ? "" : remedy};
  } catch (const Error& error) {
    return {"nvml", false, error.what(), remedy};
  }
}

CheckupItem trial_item(std::string id, bool works, const Trace& run) {
  if (works) return {std::move(id), true, "a trial kernel was recorded"};
  CheckupItem item{std::move(id), false, "the trial recorded no kernel"};
  for (const Notice& notice : run.notices) item.remedy += (item.remedy.empty() ? "" : " ") + notice.message;
  if (item.remedy.empty())
    item.remedy = "Check that nvidia-smi lists a GPU and that CUDA_VISIBLE_DEVICES allows it.";
  return item;
}

void add_trials(std::vector<CheckupItem>& items, const std::vector<std::string>& probe) {
  const bool has_counters = has_counters_library();
  Spool spool({});
  SignalRelay signals;
  const auto quiet = [](const std::string&) {};
  const RecordOptions options{.command = probe, .counters = {.wanted = has_counters, .launches = 1}};
  const Capture capture = record(options, planner_for(options), spool, signals, {quiet, quiet}).capture;
  spool.keep(false);
  items.push_back(trial_item("tracing", !capture.runs.front()->operations.empty(), *capture.runs.front()));
  items.push_back(has_counters
                      ? trial_item("counters", !capture.runs.back()->summaries.empty(), *capture.runs.back())
                      : CheckupItem{"counters", false, "this build has no counters library",
                                    "Build with the CUDA Toolkit 12.6 or later."});
}

}  // namespace

std::vector<CheckupItem> check_machine(const std::vector<std::string>& probe) {
  const std::optional<int> version = driver_cuda_version();
  std::vector<CheckupItem> items{check_driver(version), check_recorder(), check_cupti(version)};
  const bool can_try =
      std::all_of(items.begin(), items.end(), [](const CheckupItem& item) { return item.works; });
  items.push_back(check_nvml());
  if (can_try) {
    add_trials(items, probe);
  } else {
    items.push_back({"tracing", false, "not tried", "It needs the driver, the recorder and CUPTI."});
    items.push_back({"counters", false, "not tried",
                     std::string("They need the same, and permission. ") + counters_remedy});
  }
  return items;
}

}  // namespace truelap::launch
