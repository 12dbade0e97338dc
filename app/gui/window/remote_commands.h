#pragma once

// The arguments for ssh. A remote capture lies in ~/.cache/truelap until it has been fetched.

#include "views/pages/launch_profile.h"

namespace truelap::gui {

/// From the remote home folder.
QString remote_capture_path(const QString& name);

/// Records into the capture `name`. Each line on standard input asks the recorder to stop, more firmly than
/// the last; the end of the input does not, so a dropped connection leaves the recording to finish. Throws
/// Error.
QStringList ssh_to_record(const views::LaunchProfile& profile, const QString& name);

/// Writes a snapshot of that spool to standard output.
QStringList ssh_to_snapshot(const views::LaunchProfile& profile, const QString& spool);

/// Writes the capture to standard output.
QStringList ssh_to_fetch(const QString& host, const QString& name);
QStringList ssh_to_remove(const QString& host, const QString& name);

}  // namespace truelap::gui
