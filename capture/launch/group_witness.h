#pragma once

#include <sys/types.h>

#include "capture/launch/descriptor.h"

namespace truelap::launch {

/// An idle child in this process's group. A signal does not say whether it was sent to one process or to its
/// whole group, but only the second kind reaches the witness too.
class GroupWitness {
 public:
  GroupWitness();
  GroupWitness(const GroupWitness&) = delete;
  GroupWitness& operator=(const GroupWitness&) = delete;
  ~GroupWitness();

  /// Whether it had this signal since it was last asked. Safe in a signal handler. A no takes 20 ms.
  bool had(int signal) const;

 private:
  Descriptor socket_;
  pid_t child_ = 0;
};

}  // namespace truelap::launch
