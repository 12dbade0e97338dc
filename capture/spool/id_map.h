#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace truelap::spool {

/// What a key stands for. It seeds the hash, so that all definitions can share one map.
enum class Key : std::uint64_t {
  module = 1,
  stack,
  python,
  api,
  stream,
  work,
  poll,
  subtraction,
  code,
  level,
  fingerprint
};

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  const __uint128_t product = __uint128_t{hash ^ value} * 0x9e3779b97f4a7c15;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

template <class... Values>
constexpr std::uint64_t key_of(Key kind, Values... values) {
  std::uint64_t hash = static_cast<std::uint64_t>(kind) * 0xd6e8feb86659fd93;
  ((hash = mix(hash, static_cast<std::uint64_t>(values))), ...);
  return hash;
}

inline std::uint64_t mix_bytes(std::uint64_t hash, std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min<std::size_t>(8, bytes.size() - at));
    hash = mix(hash, word);
  }
  return hash;
}

/// Maps hashes to non-zero ids without allocating. It must start zeroed, and forgets everything when full.
class IdMap {
 public:
  /// 0 if absent.
  std::uint32_t find(std::uint64_t key) {
    Recent& recent = recent_[key % recent_.size()];
    if (recent.key != key) recent = {key, ids_[slot_of(key)]};
    return recent.id;
  }

  void set(std::uint64_t key, std::uint32_t id) {
    if (++used_ > slots / 2) {
      ids_.fill(0);
      used_ = 1;
    }
    const std::size_t slot = slot_of(key);
    keys_[slot] = key;
    ids_[slot] = id;
    recent_[key % recent_.size()] = {key, id};
  }

 private:
  /// Half of these must hold every stack of a large model's step.
  static constexpr std::size_t slots = 32768;

  std::size_t slot_of(std::uint64_t key) const {
    std::size_t slot = key % slots;
    while (ids_[slot] != 0 && keys_[slot] != key) slot = (slot + 1) % slots;
    return slot;
  }

  /// A launch evicts much of the cache and the TLB, so a loop's few keys are kept together.
  struct Recent {
    std::uint64_t key;
    std::uint32_t id;
  };
  std::array<Recent, 64> recent_;
  std::array<std::uint64_t, slots> keys_;
  std::array<std::uint32_t, slots> ids_;
  std::size_t used_;
};

}  // namespace truelap::spool
