#pragma once

// Samples the GPUs' state from outside the target while it runs.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <filesystem>
#include "capture/launch/nvml.h"
#include "capture/launch/repeater.h"
#include "core/model/trace.h"

namespace truelap::launch {

struct SampledConditions {
  struct Sample {
    std::int64_t stamp = 0;
    Condition state;
    std::optional<std::vector<std::int64_t>> processes;
  };
  struct OfGpu {
    Nvml::Gpu gpu;
    std::vector<Sample> samples;  ///< The first, the last, and those at which something changed.
  };

  std::vector<OfGpu> gpus;
  std::string driver_version;
  std::string failure;  ///< Why there is nothing, if so.
};

/// Writes samples to a spool's file until told to end. `keep` is as for a StampedFile.
void sample_conditions(const std::filesystem::path& path, std::int64_t keep, const Repeater::Pause& pause);

/// Those of that file from the stamp `from` on, and the one before.
SampledConditions read_conditions(const std::filesystem::path& path, std::int64_t from);

/// Adds the samples of the GPUs that `draft` names by UUID. Its processes and streams must be there already.
void add_conditions(const SampledConditions& sampled, Trace& draft,
                    const std::function<Time(std::int64_t)>& time_of);

}  // namespace truelap::launch
