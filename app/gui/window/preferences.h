#pragma once

// What the window remembers between sessions, apart from its layout.

#include "core/analysis/analysis.h"
#include "views/pages/launch_profile.h"

namespace truelap::gui {

/// Newest first.
QStringList recent_files();
void add_recent_file(const QString& path);

views::LaunchProfile last_profile();
void set_last_profile(const views::LaunchProfile& profile);

/// The pairs of clock reads that the user set by hand for one file.
spans::Overrides pairing_for(const QString& path);
void set_pairing_for(const QString& path, const spans::Overrides& options);

/// A path in the user's data folder at which there is no file yet.
QString new_capture_path(const QString& program);

}  // namespace truelap::gui
