#pragma once

#include <spawn.h>

#include <functional>
#include <string_view>
#include <vector>

#include "capture/launch/relay_heir.h"

namespace truelap::launch {

/// Passes the target's output on to ours and keeps a copy. Where ours is a terminal the target gets one too,
/// so that it buffers and colours as it would have. Where both go to one place they share a channel, to keep
/// their order. Input and the controlling terminal are the target's own, untouched.
class OutputRelay {
 public:
  using Keep = std::function<void(bool is_stderr, std::string_view bytes)>;

  /// With no `keep`, the target writes straight to our output. Throws Error.
  explicit OutputRelay(Keep keep);

  void connect(posix_spawn_file_actions_t& actions) const;
  void close_target_ends();

  /// Waits until there is output, `wake_up` is readable or the time is up, and passes on what there is.
  /// Returns whether there was any.
  bool pass_on(int wake_up, int timeout_ms);
  /// False once no process can write any more.
  bool is_open() const;
  void follow_terminal_size() const;
  /// Why some output could not be passed on, other than that nobody reads it; 0 if all was.
  int write_error() const { return write_error_; }

 private:
  struct Channel {
    std::vector<int> outputs;  ///< The target's descriptors that it stands in for; it writes to the first.
    Descriptor our_end;
    Descriptor target_end;
  };

  Keep keep_;
  std::vector<Channel> channels_;
  int write_error_ = 0;
  RelayHeir heir_;
};

}  // namespace truelap::launch
