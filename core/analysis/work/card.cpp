#include "core/analysis/work/card.h"

#include <algorithm>

namespace truelap::work {
namespace {

struct KnownCard {
  std::string_view name;
  int compute_capability;
  double gigabytes_per_second;
  std::int64_t l2_mebibytes;
};

constexpr std::array<KnownCard, 9> known_cards{{
    {"Tesla T4", 75, 320, 4},
    {"NVIDIA A100-SXM4-40GB", 80, 1555, 40},
    {"NVIDIA A100-SXM4-80GB", 80, 2039, 40},
    {"NVIDIA GeForce RTX 3090", 86, 936, 6},
    {"NVIDIA GeForce RTX 4090", 89, 1008, 72},
    {"NVIDIA L4", 89, 300, 48},
    {"NVIDIA H100 PCIe", 90, 2039, 50},
    {"NVIDIA H100 80GB HBM3", 90, 3352, 50},
    {"NVIDIA H200", 90, 4814, 60},
}};

struct Sm {
  int compute_capability;
  int operations_a_clock;
  std::uint64_t warps;
  std::uint64_t blocks;
  std::uint64_t shared_kibibytes;
};

constexpr std::array<Sm, 9> known_sms{{
    {70, 1024, 64, 32, 96},
    {75, 4096, 32, 16, 64},
    {80, 8192, 64, 32, 164},
    {86, 4096, 48, 16, 100},
    {87, 8192, 48, 16, 164},
    {89, 4096, 48, 24, 100},
    {90, 8192, 64, 32, 228},
    {100, 32768, 64, 32, 228},
    {120, 4096, 48, 24, 100},
}};

const Sm* sm_of(const Card& card) {
  const auto* const found =
      std::ranges::find(known_sms, card.compute_capability.value_or(0), &Sm::compute_capability);
  return found == known_sms.end() ? nullptr : found;
}

std::uint64_t rounded_up(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace

Card card_of(const Device& device) {
  Card card{.l2_bytes = device.l2_bytes, .compute_capability = device.compute_capability};
  if (device.memory_bytes_per_second > 0) card.memory_bytes_per_second = device.memory_bytes_per_second;
  if (device.link_bytes_per_second > 0) card.link_bytes_per_second = device.link_bytes_per_second;
  if (const auto* const known = std::ranges::find(known_cards, device.name, &KnownCard::name);
      known != known_cards.end() && !card.compute_capability) {
    card.compute_capability = known->compute_capability;
    card.memory_bytes_per_second = known->gigabytes_per_second * 1e9;
    card.l2_bytes = known->l2_mebibytes << 20;
  }
  if (const Sm* sm = sm_of(card); sm && device.sm_count && device.nominal_clock_hz)
    card.operations_per_second =
        1.0 * sm->operations_a_clock * *device.sm_count * static_cast<double>(*device.nominal_clock_hz);
  return card;
}

std::optional<double> occupancy_of(const Work& kernel, const Card& card) {
  constexpr std::uint64_t warp = 32, most_threads = 1024, most_registers = 255, quarters = 4;
  constexpr std::uint64_t registers_a_quarter = 16384, register_unit = 256, shared_unit = 128;
  const Sm* sm = sm_of(card);
  const double threads = 1.0 * kernel.block[0] * kernel.block[1] * kernel.block[2];
  if (sm == nullptr || kernel.kind != WorkKind::kernel || threads < 1 || threads > most_threads ||
      kernel.registers == 0 || kernel.registers > most_registers ||
      kernel.bytes > sm->shared_kibibytes * 1024)
    return std::nullopt;
  const std::uint64_t warps = rounded_up(static_cast<std::uint64_t>(threads), warp) / warp;
  // From Ampere on, the system keeps a kibibyte of each block's shared memory.
  const std::uint64_t shared =
      rounded_up(kernel.bytes + (sm->compute_capability >= 80 ? 1024 : 0), shared_unit);
  const std::uint64_t blocks =
      std::min({sm->blocks, sm->warps / warps,
                registers_a_quarter / rounded_up(kernel.registers * warp, register_unit) * quarters / warps,
                shared == 0 ? sm->blocks : sm->shared_kibibytes * 1024 / shared});
  return static_cast<double>(blocks * warps) / static_cast<double>(sm->warps);
}

}  // namespace truelap::work
