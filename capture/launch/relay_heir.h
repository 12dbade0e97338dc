#pragma once

#include <functional>
#include <vector>

#include "capture/launch/descriptor.h"

namespace truelap::launch {

/// A process that stands by, and relays the target's output once Truelap no longer does: because it was
/// killed, or because a child of the target outlives the run. Without it, their next write would break a
/// pipe.
class RelayHeir {
 public:
  RelayHeir() = default;
  /// It keeps only the standard outputs and `channels`, and calls `take_over` when this object or this
  /// process ends. `close_channel` runs in it for each `tell_to_close`. Throws Error.
  RelayHeir(const std::vector<int>& channels, const std::function<void(std::size_t)>& close_channel,
            const std::function<void()>& take_over);

  void tell_to_close(std::size_t channel) const;

 private:
  Descriptor lifeline_;
};

}  // namespace truelap::launch
