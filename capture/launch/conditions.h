#pragma once

// Samples the GPUs' state from outside the target while it runs.

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "capture/launch/nvml.h"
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

class ConditionSampler {
 public:
  /// Starts a thread, so make it after the target is forked. `now` stamps the samples.
  explicit ConditionSampler(std::function<std::int64_t()> now);
  ~ConditionSampler();

  SampledConditions finish();

 private:
  void sample_until_stopped();

  std::function<std::int64_t()> now_;
  SampledConditions result_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopped_ = false;
  std::thread thread_;
};

/// Adds the samples of the GPUs that `draft` names by UUID. Its processes and streams must be there already.
void add_conditions(const SampledConditions& sampled, Trace& draft,
                    const std::function<Time(std::int64_t)>& time_of);

}  // namespace truelap::launch
