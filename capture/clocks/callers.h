#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "capture/spool/process.h"

namespace truelap::clocks {

enum class Caller : std::uint8_t {
  program = 1,
  python,   ///< The interpreter, on the script's behalf or its own.
  ignored,  ///< NVIDIA's libraries, which poll the clock, and allocators, which read it under their locks.
};

/// Each holds a return address, shifted left by two, and its Caller.
extern std::array<std::atomic<std::uintptr_t>, 4096> known_callers;

constexpr std::size_t caller_slot(std::uintptr_t address) {
  return (address ^ address >> 12) % 4096;
}

TRUELAP_EXPORT bool is_ignored_library(const char* path);

Caller classify_caller(std::uintptr_t address);

inline Caller caller_at(const void* return_address) {
  const auto address = reinterpret_cast<std::uintptr_t>(return_address);
  const std::uintptr_t entry = known_callers[caller_slot(address)].load(std::memory_order_relaxed);
  return entry >> 2 == address ? static_cast<Caller>(entry & 3) : classify_caller(address);
}

}  // namespace truelap::clocks
