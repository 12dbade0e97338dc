#pragma once

// Makes traces from a spool's folders.

#include <filesystem>

#include "capture/launch/site_resolver.h"
#include "core/model/trace_builder.h"

namespace truelap::launch {

/// A run that is over, whether or not its end was noted. Throws Error.
void read_run(const std::filesystem::path& folder, ModuleFiles& modules, TraceBuilder& builder);

/// The same for one that may go on. It ends now, and this takes `settling_time` at least. With `last`, only
/// that much of its end is read.
void read_run_so_far(const std::filesystem::path& folder, ModuleFiles& modules, TraceBuilder& builder,
                     Duration last = {});

/// All runs of a spool whose recording did not finish. Throws Error.
Capture recover_spool(const std::filesystem::path& spool);

/// All runs of a spool that is being written, the last as far as it has come; with `last`, only the end of
/// that one. Nothing if the recording has ended. Throws Error.
std::optional<Capture> snapshot_spool(const std::filesystem::path& spool, ModuleFiles& modules,
                                      Duration last = {});

}  // namespace truelap::launch
