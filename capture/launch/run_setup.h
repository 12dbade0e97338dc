#pragma once

// What is written to a run's spool before the run.

#include "capture/launch/environment.h"
#include "capture/launch/installation.h"
#include "capture/launch/record_options.h"
#include "core/records/spool_layout.h"

namespace truelap::launch {

/// What is the same for every run.
struct Machine {
  std::filesystem::path libraries = recorder_folder();
  Environment environment = own_environment();
  std::optional<int> cuda_version = driver_cuda_version();
  std::string cupti;
};

/// Throws Error if it cannot record as asked.
Machine inspect_machine(const RecordOptions& options);

/// The run starts now. Throws Error.
records::Control control_for(const RecordOptions& options, const PlannedRun& run, const Machine& machine);

/// The run's info and first notices.
Trace start_of(const RecordOptions& options, const PlannedRun& run, const Machine& machine);

}  // namespace truelap::launch
