#pragma once

// What the launcher does for a run's spool while the target runs.

#include <filesystem>

#include "capture/launch/repeater.h"

namespace truelap::launch {

/// Trims the spool for `--keep-last`, until told to end.
void keep_trimming(const std::filesystem::path& folder, const Repeater::Pause& pause);

/// Calls `save` when the duration is over, and each time that a capture range has closed. It returns whether
/// all of the GPU's work had finished, and is called again if not.
void save_at_ends_of_stretches(const std::filesystem::path& folder, const std::function<bool()>& save,
                               const Repeater::Pause& pause);

}  // namespace truelap::launch
