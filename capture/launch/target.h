#pragma once

#include <string>
#include <vector>

#include "capture/launch/environment.h"
#include "capture/launch/output_relay.h"
#include "capture/launch/signals.h"
#include "core/model/error.h"

namespace truelap::launch {

/// The target could not be started. `status` is what a shell would exit with: 127 if it is missing, else 126.
class LaunchError : public Error {
 public:
  LaunchError(const std::string& message, int code) : Error(message), status(code) {}
  int status;
};

/// Throws LaunchError.
pid_t start_target(const std::vector<std::string>& command, const Environment& environment,
                   OutputRelay& output);

/// Relays output and signals until the target exits. Returns its status as waitpid gives it.
int wait_for_target(pid_t target, OutputRelay& output, SignalRelay& signals);

}  // namespace truelap::launch
