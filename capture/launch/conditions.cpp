#include "capture/launch/conditions.h"

#include <algorithm>
#include <cstring>
#include <set>
#include "capture/launch/log_parser.h"
#include "capture/launch/stamped_file.h"
#include "core/model/error.h"

namespace truelap::launch {
namespace {

// The driver refreshes clocks and power about every 100 ms; processes come and go faster.
constexpr auto sample_period = 20ms;

/// A sample that reads as the one before is written this often, so that a trimmed file has one too.
constexpr std::int64_t repeat_ns = 500'000'000;

using Sample = SampledConditions::Sample;

enum Piece : std::uint8_t { sample_piece, failure_piece };

/// Its processes' ids follow it.
struct StoredSample {
  char uuid[96] = {};
  char driver_version[32] = {};
  std::int64_t link_bytes_per_second = 0;
  std::int32_t top_sm_mhz = 0;
  std::int32_t lists_processes = 0;
  Condition state;
};

std::string stored(const Nvml::Gpu& gpu, const std::string& driver_version, const Sample& sample) {
  StoredSample head{.link_bytes_per_second = gpu.link_bytes_per_second,
                    .top_sm_mhz = gpu.top_sm_mhz,
                    .lists_processes = sample.processes.has_value(),
                    .state = sample.state};
  gpu.uuid.copy(head.uuid, sizeof head.uuid);
  driver_version.copy(head.driver_version, sizeof head.driver_version);
  std::string bytes(reinterpret_cast<const char*>(&head), sizeof head);
  for (const std::int64_t pid : sample.processes.value_or(std::vector<std::int64_t>{}))
    bytes.append(reinterpret_cast<const char*>(&pid), sizeof pid);
  return bytes;
}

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

void sample_conditions(const std::filesystem::path& path, std::int64_t keep, const Repeater::Pause& pause) {
  StampedFile file(path, keep);
  try {
    const Nvml nvml;
    const std::string driver_version = nvml.driver_version();
    const std::vector<Nvml::Gpu> gpus = nvml.gpus();
    std::vector<Sample> written(gpus.size());
    for (bool last = false;; last = !pause(sample_period)) {
      for (std::size_t index = 0; index < gpus.size(); ++index) {
        // Stamped last, since a sample holds from its stamp on and a query can wait long for the driver.
        Sample sample{.state = nvml.state(gpus[index]), .processes = nvml.processes(gpus[index])};
        sample.stamp = spool_stamp();
        if (!last && reads_alike(sample, written[index]) && sample.stamp < written[index].stamp + repeat_ns)
          continue;
        file.append(sample_piece, stored(gpus[index], driver_version, sample));
        written[index] = std::move(sample);
      }
      if (last) return;
    }
  } catch (const Error& failure) {
    file.append(failure_piece, failure.what());
  }
}

SampledConditions read_conditions(const std::filesystem::path& path, std::int64_t from) {
  SampledConditions read;
  for (const auto& [stamp, kind, bytes] : read_stamped(path).pieces) {
    StoredSample head;
    if (kind == failure_piece) read.failure = bytes;
    if (kind != sample_piece || bytes.size() < sizeof head) continue;
    std::memcpy(&head, bytes.data(), sizeof head);
    read.driver_version = text_in(head.driver_version);
    const std::string uuid = text_in(head.uuid);
    auto gpu = std::ranges::find_if(read.gpus, [&uuid](const auto& known) { return known.gpu.uuid == uuid; });
    if (gpu == read.gpus.end()) {
      gpu = read.gpus.insert(gpu, {{.uuid = uuid,
                                    .top_sm_mhz = head.top_sm_mhz,
                                    .link_bytes_per_second = head.link_bytes_per_second}});
    }
    Sample sample{.stamp = std::max(stamp, from), .state = head.state};
    if (head.lists_processes != 0) {
      std::vector<std::int64_t> pids((bytes.size() - sizeof head) / sizeof(std::int64_t));
      bytes.copy(reinterpret_cast<char*>(pids.data()), pids.size() * sizeof(std::int64_t), sizeof head);
      sample.processes = std::move(pids);
    }
    if (stamp <= from) gpu->samples.clear();
    keep(gpu->samples, std::move(sample));
  }
  return read;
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
