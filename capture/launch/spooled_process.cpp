#include "capture/launch/spooled_process.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace truelap::launch {
namespace {

Device device_from(const records::Device& record, std::string_view name) {
  const auto part = [&record](int from, int to) {
    return fmt::join(record.uuid + from, record.uuid + to, "");
  };
  Device device{.ordinal = record.ordinal,
                .name = std::string(name),
                .uuid = fmt::format("GPU-{:02x}-{:02x}-{:02x}-{:02x}-{:02x}", part(0, 4), part(4, 6),
                                    part(6, 8), part(8, 10), part(10, 16))};
  if (record.sm_count > 0) device.sm_count = record.sm_count;
  if (record.clock_khz > 0 && record.clock_khz <= INT32_MAX)
    device.nominal_clock_hz = record.clock_khz * 1000;
  return device;
}

void add_card(const records::Card& card, Device& device) {
  if (card.compute_capability > 0) device.compute_capability = card.compute_capability;
  if (card.l2_bytes > 0) device.l2_bytes = card.l2_bytes;
  // Two transfers a clock. The bound keeps a damaged record from overflowing.
  if (card.memory_khz > 0 && card.bus_bits > 0 && card.bus_bits <= UINT16_MAX)
    device.memory_bytes_per_second = std::int64_t{card.memory_khz} * 1000 * 2 * card.bus_bits / 8;
  // NVML has the speed, and fills it in.
  if (card.is_on_pcie != 0) device.link_bytes_per_second = 0;
}

std::vector<Interval> pauses_of(const SpooledProcess& process) {
  const records::Control& control = process.control;
  const Interval wanted{control.from == 0 ? earliest_time : process.time(control.from),
                        control.until < control.ended ? process.time(control.until) : latest_time};
  std::vector<Interval> recorded;
  if (control.range == records::CaptureRange::whole) recorded.push_back({earliest_time, latest_time});
  for (const SpooledProcess::Note& note : process.notes) {
    const bool open = !recorded.empty() && recorded.back().end == latest_time;
    if (note.topic == records::Topic::resumed && !open) recorded.push_back({note.time, latest_time});
    if (note.topic == records::Topic::paused && open) recorded.back().end = note.time;
  }
  std::vector<Interval> pauses;
  Time from = earliest_time;
  for (const Interval& range : recorded) {
    const Interval kept = range.clipped(wanted);
    if (kept.empty()) continue;
    if (from < kept.start) pauses.push_back({from, kept.start});
    from = kept.end;
  }
  if (from < latest_time) pauses.push_back({from, latest_time});
  return pauses;
}

}  // namespace

const SpooledProcess::Note* SpooledProcess::latest(records::Topic topic) const {
  const auto found =
      std::find_if(notes.rbegin(), notes.rend(), [topic](const Note& note) { return note.topic == topic; });
  return found == notes.rend() ? nullptr : &*found;
}

bool SpooledProcess::is_within_pause(Interval span) const {
  const auto pause =
      std::ranges::partition_point(pauses, [span](const Interval& past) { return past.end < span.end; });
  return pause != pauses.end() && pause->start <= span.start;
}

DeviceId SpooledProcess::device(std::uint32_t number, Trace& draft) {
  const auto [place, is_new] = devices.try_emplace(number);
  if (!is_new) return place->second;
  const auto described = described_devices.find(number);
  const Device device = described != described_devices.end() ? described->second
                                                             : Device{.ordinal = static_cast<int>(number),
                                                                      .name = fmt::format("GPU {}", number)};
  const auto same = std::find_if(draft.devices.begin(), draft.devices.end(), [&device](const Device& known) {
    return known.uuid == device.uuid && known.name == device.name;
  });
  place->second = static_cast<DeviceId>(same - draft.devices.begin());
  if (same == draft.devices.end()) draft.devices.push_back(device);
  return place->second;
}

void survey(SpooledProcess& process) {
  for (const Log& log : process.logs) {
    const bool whole = for_each_record(
        log, [&](const records::Call&) { ++process.call_count; },
        [&](const records::Operation&) { ++process.operation_count; },
        [&](const records::Created& created) {
          process.lives[created.handle].push_back({process.time(created.time), created.object});
        },
        [&](const records::GraphEvent& node) {
          if (auto& lives = process.lives[node.graph]; !lives.empty())
            lives.back().events.push_back(node.event);
        },
        [&](const records::GraphKernels& graph) {
          if (auto& lives = process.lives[graph.graph]; !lives.empty()) lives.back().kernels = graph.count;
        },
        [&](const records::Card& card) { add_card(card, process.described_devices[card.device]); },
        [&](const records::Range&) { process.has_ranges = true; },
        [&](const records::Stamp&) { process.has_stamps = true; },
        [&](const records::Device& device, std::string_view name) {
          process.described_devices[device.device] = device_from(device, name);
        },
        [&](const records::Note& note, std::string_view text) {
          process.notes.push_back({note.topic, process.time(note.time), note.value, std::string(text)});
        });
    process.damaged = process.damaged || !whole || log.cut_short;
  }
  std::stable_sort(process.notes.begin(), process.notes.end(),
                   [](const auto& a, const auto& b) { return a.time < b.time; });
  for (auto& [handle, lives] : process.lives) {
    std::sort(lives.begin(), lives.end(), [](const auto& a, const auto& b) { return a.from < b.from; });
  }
  process.pauses = pauses_of(process);
}

ThreadId thread_of(SpooledProcess& process, const Log& log, TraceBuilder& builder) {
  const auto [place, is_new] = process.threads.try_emplace(log.header.tid);
  if (is_new) {
    place->second = builder.thread(process.id, log.header.tid);
    builder.draft().threads[place->second].name = text_in(log.header.thread_name);
  }
  return place->second;
}

void add_notice(Trace& draft, std::string id, std::string message) {
  if (std::any_of(draft.notices.begin(), draft.notices.end(),
                  [&id](const Notice& n) { return n.id == id; })) {
    return;
  }
  draft.notices.push_back({std::move(id), std::move(message)});
}

}  // namespace truelap::launch
