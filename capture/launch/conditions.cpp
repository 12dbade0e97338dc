#include "capture/launch/conditions.h"

#include <algorithm>
#include <csignal>
#include <set>

namespace truelap::launch {
namespace {

// The driver refreshes clocks and power about every 100 ms; processes come and go faster.
constexpr auto sample_period = 20ms;

using Sample = SampledConditions::Sample;

bool reads_alike(const Sample& a, const Sample& b) {
  const auto fields = [](const Sample& sample) {
    const Condition& c = sample.state;
    return std::tie(c.sm_mhz, c.memory_mhz, c.throttle_reasons, c.milliwatts, c.celsius, sample.processes);
  };
  return fields(a) == fields(b);
}

void keep(std::vector<Sample>& samples, Sample sample) {
  const std::size_t count = samples.size();
  if (count >= 2 && reads_alike(samples[count - 1], samples[count - 2])) samples.pop_back();
  samples.push_back(std::move(sample));
}

/// Inside a container the driver's process numbers are not ours. Only their count tells then, and each
/// process of the run is assumed to be among them: that can miss a stranger but not invent one.
class Strangers {
 public:
  Strangers(const Trace& trace, DeviceId device, const std::vector<Sample>& samples) {
    for (const Stream& stream : trace.streams) {
      if (stream.device == device) ours_.insert(trace.processes[stream.process].pid);
    }
    std::set<std::int64_t> seen;
    for (const Sample& sample : samples) {
      if (sample.processes) seen.insert(sample.processes->begin(), sample.processes->end());
    }
    same_numbers_ = std::includes(seen.begin(), seen.end(), ours_.begin(), ours_.end());
  }

  std::int32_t among(const std::vector<std::int64_t>& pids) const {
    if (!same_numbers_) return pids.size() > ours_.size() ? pids.size() - ours_.size() : 0;
    return std::count_if(pids.begin(), pids.end(), [this](std::int64_t pid) { return !ours_.contains(pid); });
  }

 private:
  std::set<std::int64_t> ours_;
  bool same_numbers_ = false;
};

}  // namespace

ConditionSampler::ConditionSampler(std::function<std::int64_t()> now) : now_(std::move(now)) {
  // The launcher's own thread must get the signals that it passes on.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  try {
    thread_ = std::thread([this] {
      try {
        sample_until_stopped();
      } catch (const std::exception& failure) {
        result_.failure = failure.what();
      }
    });
  } catch (const std::system_error& failure) {
    result_.failure = failure.what();
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

ConditionSampler::~ConditionSampler() {
  finish();
}

SampledConditions ConditionSampler::finish() {
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
  return std::move(result_);
}

void ConditionSampler::sample_until_stopped() {
  const Nvml nvml;
  result_.driver_version = nvml.driver_version();
  for (Nvml::Gpu& gpu : nvml.gpus()) result_.gpus.push_back({std::move(gpu)});
  for (bool last = false;;) {
    for (auto& [gpu, samples] : result_.gpus) {
      // Stamped last, since a sample holds from its stamp on and a query can wait long for the driver.
      Sample sample{.state = nvml.state(gpu), .processes = nvml.processes(gpu)};
      sample.stamp = now_();
      keep(samples, std::move(sample));
    }
    if (last) return;
    std::unique_lock lock(mutex_);
    last = wake_.wait_for(lock, sample_period, [this] { return stopped_; });
  }
}

void add_conditions(const SampledConditions& sampled, Trace& draft,
                    const std::function<Time(std::int64_t)>& time_of) {
  if (!sampled.driver_version.empty()) draft.info.driver_version = sampled.driver_version;
  for (DeviceId id = 0; id < draft.devices.size(); ++id) {
    Device& device = draft.devices[id];
    const auto found = std::find_if(sampled.gpus.begin(), sampled.gpus.end(),
                                    [&device](const auto& of_gpu) { return of_gpu.gpu.uuid == device.uuid; });
    if (found == sampled.gpus.end()) continue;
    if (!device.nominal_clock_hz && found->gpu.top_sm_mhz > 0) {
      device.nominal_clock_hz = std::int64_t{1'000'000} * found->gpu.top_sm_mhz;
    }
    if (device.link_bytes_per_second) device.link_bytes_per_second = found->gpu.link_bytes_per_second;
    const Strangers strangers(draft, id, found->samples);
    for (const Sample& sample : found->samples) {
      Condition row = sample.state;
      row.time = time_of(sample.stamp);
      row.device = id;
      if (sample.processes) row.other_processes = strangers.among(*sample.processes);
      draft.conditions.push_back(row);
    }
  }
  if (draft.conditions.empty() && !draft.devices.empty()) {
    const std::string why = sampled.failure.empty() ? "NVML does not list this GPU" : sampled.failure;
    draft.notices.push_back(
        {"no-conditions", "The GPU's clocks and other users are unavailable: " + why + "."});
  }
}

}  // namespace truelap::launch
