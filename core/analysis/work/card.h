#pragma once

#include "core/model/entities.h"

namespace truelap::work {

/// What a GPU can do at best. Each is absent if it is not known.
struct Card {
  std::optional<double> memory_bytes_per_second;
  std::optional<double> link_bytes_per_second;  ///< One way.
  std::optional<double> operations_per_second;  ///< Of its tensor cores, dense, in their narrowest type.
  std::optional<std::int64_t> l2_bytes;
  std::optional<int> compute_capability;
};

/// What was recorded of it. For a file that lacks that, a few common cards are known by name.
Card card_of(const Device& device);

/// The share of an SM's warps that a kernel can have resident, as its threads, registers and shared memory
/// allow.
std::optional<double> occupancy_of(const Work& kernel, const Card& card);

}  // namespace truelap::work
