#pragma once

// The launcher's part of a run that a program, already running, records of itself.

#include <iosfwd>

#include "capture/launch/record_options.h"
#include "capture/launch/spool_folder.h"

namespace truelap::launch {

/// Writes the run's folder and a zero byte to `replies`. Then reads messages, each "KIND SIZE\n" and that
/// many bytes, until the last:
///
///   out, err   the program printed this
///   cell       a notebook's cell: the file name in its frames, its own name and its text, parted by zero
///   bytes end
///
/// Throws Error, with the spool kept, if they stop short.
Capture attend_run(const RecordOptions& options, Spool& spool, std::istream& messages, std::ostream& replies);

}  // namespace truelap::launch
