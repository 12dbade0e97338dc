#pragma once

#include <array>
#include <cstddef>

namespace truelap::spool {

/// A stack for the recorder's slow paths. The program may read a clock on a fibre or in a signal handler with
/// a kilobyte to spare, and unwinding alone takes several. Starts zeroed.
class OwnStack {
 public:
  /// Calls `work()` on this stack, with signals held off. The unwinder sees through to the caller's frames.
  template <class Work>
  void run(Work work) {
    run([](void* argument) { (*static_cast<Work*>(argument))(); }, &work);
  }

  bool holds(const void* address) const { return address >= bytes_.begin() && address <= bytes_.end(); }

 private:
  void run(void (*work)(void*), void* argument);

  alignas(16) std::array<std::byte, 64 * 1024> bytes_;
  bool is_in_use_;
};

}  // namespace truelap::spool
