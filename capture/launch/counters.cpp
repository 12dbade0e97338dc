#include "capture/launch/counters.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <fstream>
#include <set>

#include "capture/launch/installation.h"
#include "capture/launch/spooled_process.h"
#include "core/records/counter_record.h"

namespace truelap::launch {
namespace {

constexpr std::uint32_t longest_kernel_symbol = 1 << 20;

class CounterTotals {
 public:
  explicit CounterTotals(TraceBuilder& builder) : builder_(builder) {}

  void read(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    counters::CounterRecord record;
    while (file.read(reinterpret_cast<char*>(&record), sizeof record) &&
           record.text_bytes <= longest_kernel_symbol) {
      std::string text(record.text_bytes, '\0');
      if (!file.read(text.data(), text.size())) return;
      add(record, text);
    }
  }

  void finish() {
    Trace& draft = builder_.draft();
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      KernelSummary& summary = draft.summaries[i];
      for (std::size_t slot = 0; slot < counters::metrics.size(); ++slot) {
        if (!std::isfinite(sums_[i][slot])) continue;
        summary.metrics.push_back({counters::metrics[slot].name, std::string(counters::metrics[slot].unit),
                                   sums_[i][slot] / summary.launches});
      }
    }
    if (sums_.empty() && draft.notices.empty()) {
      add_notice(draft, "counters-empty",
                 "No kernel was counted: none was launched outside a CUDA graph, or none matches --kernel.");
    }
  }

 private:
  void add(const counters::CounterRecord& record, const std::string& text) {
    Trace& draft = builder_.draft();
    switch (record.kind) {
      case counters::RecordKind::launch: return add_launch(record, text);
      case counters::RecordKind::denied:
        return add_notice(draft, "counters-denied",
                          std::string("The driver denied the counters. ") + counters_remedy);
      case counters::RecordKind::limit_reached:
        return add_notice(draft, "counters-limit",
                          fmt::format("Counting stopped after {} launches. Choose kernels with --kernel.",
                                      counters::most_launches));
      default:
        return add_notice(
            draft, "counters-failed",
            fmt::format("Counting failed: {}. Stop any other profiler or monitor that uses the counters "
                        "(Nsight, DCGM); a virtual or sandboxed GPU may have none.",
                        text));
    }
  }

  void add_launch(const counters::CounterRecord& record, const std::string& symbol) {
    Trace& draft = builder_.draft();
    if (std::none_of(record.values.begin(), record.values.end(),
                     [](double value) { return std::isfinite(value); })) {
      return add_notice(draft, "counters-failed",
                        "CUPTI returned no values for a kernel. Try the CUPTI of the driver's own CUDA "
                        "version, with --cupti.");
    }
    Device device{
        .ordinal = record.ordinal,
        .name = {record.device_name.data(), strnlen(record.device_name.data(), record.device_name.size())}};
    if (record.clock_khz > 0) device.nominal_clock_hz = std::int64_t{1000} * record.clock_khz;
    const DeviceId device_id =
        std::find(draft.devices.begin(), draft.devices.end(), device) - draft.devices.begin();
    if (device_id == draft.devices.size()) draft.devices.push_back(device);

    const WorkId work =
        builder_.work({.name = builder_.name(symbol), .grid = record.grid, .block = record.block});
    const auto [place, is_new] = places_.try_emplace({work, device_id}, sums_.size());
    if (is_new) {
      sums_.emplace_back();
      draft.summaries.push_back({.work = work, .device = device_id, .launches = 0});
    }
    ++draft.summaries[place->second].launches;
    for (std::size_t slot = 0; slot < record.values.size(); ++slot)
      sums_[place->second][slot] += record.values[slot];
  }

  TraceBuilder& builder_;
  std::map<std::pair<WorkId, DeviceId>, std::size_t> places_;
  std::vector<counters::Values> sums_;
};

}  // namespace

bool has_counters_library() {
  return std::filesystem::exists(recorder_folder() / counters_library);
}

void inject_counters(Environment& environment, const CounterOptions& options,
                     const std::filesystem::path& folder, const std::string& cupti) {
  environment["CUDA_INJECTION64_PATH"] = recorder_folder() / counters_library;
  environment[counters::folder_variable] = folder;
  environment[counters::cupti_variable] = cupti;
  environment[counters::kernel_variable] = options.kernel;
  environment[counters::launches_variable] = std::to_string(options.launches);
}

void add_counters(const std::filesystem::path& folder, TraceBuilder& builder) {
  CounterTotals totals(builder);
  for (const auto& path : std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
    if (path.extension() == counters::file_extension && is_regular_file(path)) totals.read(path);
  }
  totals.finish();
  add_notice(builder.draft(), "counters-run",
             "Counting distorts the program's own timers, so nothing that it printed in this run is judged.");
}

}  // namespace truelap::launch
