#pragma once

// Makes traces from a spool's folders.

#include <filesystem>

#include "capture/launch/log_past.h"
#include "capture/launch/site_resolver.h"
#include "core/model/trace_builder.h"

namespace truelap::launch {

/// A run that is over, whether or not its end was noted. Throws Error.
void read_run(const std::filesystem::path& folder, ModuleFiles& modules, TraceBuilder& builder);

/// The same for one that may go on. It ends now, and this takes `settling_time` at least.
void read_run_so_far(const std::filesystem::path& folder, ModuleFiles& modules, TraceBuilder& builder);

/// All runs of a spool whose recording did not finish. Throws Error.
Capture recover_spool(const std::filesystem::path& spool);

/// Reads a spool that is being written, once or again and again.
class Snapshots {
 public:
  /// With `last`, a snapshot is only that much of the end of the current run.
  Snapshots(std::filesystem::path spool, Duration last) : spool_(std::move(spool)), last_(last) {}

  /// All runs, the last as far as it has come. Nothing if the recording has ended. Throws Error.
  std::optional<Capture> take();

 private:
  std::filesystem::path spool_;
  Duration last_;
  ModuleFiles modules_;
  PassedLogs passed_;
};

}  // namespace truelap::launch
