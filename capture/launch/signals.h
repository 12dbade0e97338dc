#pragma once

#include <sys/types.h>

#include <csignal>
#include <utility>
#include <vector>

#include "capture/launch/descriptor.h"
#include "capture/launch/group_witness.h"

namespace truelap::launch {

/// While it lives, signals go to the target and do not end this process, so a capture is always written.
/// A signal that was ignored stays so, as under nohup. There can be only one at a time.
class SignalRelay {
 public:
  SignalRelay();
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;
  ~SignalRelay();

  /// Where to send signals; 0 for nowhere.
  void aim_at(pid_t target);
  /// The latest signal that asked to stop, or 0.
  int stop_signal() const;

  /// Readable after any signal, a child's exit and a change of the terminal's size included.
  int wake_up() const { return read_end_.get(); }
  void clear_wake_up();

 private:
  GroupWitness witness_;
  Descriptor read_end_;
  Descriptor write_end_;
  std::vector<std::pair<int, struct sigaction>> previous_;
};

}  // namespace truelap::launch
