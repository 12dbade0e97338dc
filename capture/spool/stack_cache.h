#pragma once

#include <array>
#include <cstdint>

#include "capture/spool/id_map.h"

namespace truelap::spool {

class ThreadLog;

/// Recognises a call stack without unwinding it. The first unwinding notes where on the stack each return
/// address lies. If the stack pointer is the same later and those places hold the same addresses, so is the
/// stack: a few loads in place of microseconds. Where they differ, the first address that does picks the next
/// entry to try. Starts zeroed.
class StackCache {
 public:
  static constexpr std::uint32_t deepest = 48;

  struct Entry {
    std::uint32_t id;
    std::uint16_t depth;
    bool has_python_timer;
    bool has_places;  ///< If not, this stack is unwound each time.
    const std::uintptr_t* base;
    std::array<std::uint32_t, deepest> places;  ///< In words above `base`.
    std::array<std::uintptr_t, deepest> addresses;
  };

  /// The caller's stack, which is defined in `log` if it is new.
  const Entry& find(ThreadLog& log, IdMap& ids);

  /// Takes the page faults of the first few dozen entries.
  void touch() { std::fill_n(entries_.begin(), 48, Entry{}); }

 private:
  const Entry& add(ThreadLog& log, const std::uintptr_t* base);

  std::uint32_t next_;
  std::array<Entry, 2048> entries_;
};

}  // namespace truelap::spool
