#pragma once

#include <functional>

#include "capture/launch/record_options.h"
#include "capture/launch/signals.h"
#include "capture/launch/spool_folder.h"

namespace truelap::launch {

struct Recording {
  Capture capture;
  int output_error = 0;  ///< Why the target's output could not be passed on, as errno.
  int status = 0;        ///< Of the first run that failed, as a shell reports it: 128 + N for signal N.
};

struct RecordListener {
  std::function<void(const std::string&)> step;  ///< "run 2 of 5"
  std::function<void(const std::string&)>
      wait;  ///< Why nothing seems to happen, or what went wrong on the side.
  /// Takes the runs so far when a stretch has ended and the program runs on. It is called on another thread.
  std::function<void(const Capture&)> stretch_ended;
};

/// Gives the runs to make next, from those so far; none to end the recording.
using Planner = std::function<std::vector<PlannedRun>(const Recording& so_far)>;

/// Plans all at once what the options ask for.
Planner planner_for(const RecordOptions& options);

/// Runs the target as often as the planner asks, or until a signal says to stop. The spool is marked to be
/// kept once it holds a run. Throws Error, or LaunchError if the first run does not start.
Recording record(const RecordOptions& options, const Planner& planner, Spool& spool, SignalRelay& signals,
                 const RecordListener& listener);

}  // namespace truelap::launch
