#pragma once

// The old part of a log, cut down to the records that later ones may refer to.

#include <filesystem>
#include <map>
#include <span>

#include "capture/launch/log_parser.h"

namespace truelap::launch {

struct LogPast {
  std::string kept;  ///< In place of the log's kept records, and of its first `spilled` bytes after them.
  std::size_t spilled = 0;
  bool is_all_spent = false;  ///< The whole log is old, and no other thread's records depend on it.
};

/// What was over before the stamp `horizon`.
LogPast past_of(const Log& log, std::int64_t horizon);

/// For a reader that keeps coming back to the end of a run: it passes each old record once.
class PassedLogs {
 public:
  /// Leaves out of `logs`, which are those at `paths`, what was over before `horizon`. That must never move
  /// back. They then point into this object too, until the next call.
  void skip_past(std::span<const std::filesystem::path> paths, std::span<LogBytes> logs,
                 std::int64_t horizon);

 private:
  struct Passed {
    std::string kept;
    std::uint64_t bytes = 0;
  };

  std::map<std::filesystem::path, Passed> passed_;
};

}  // namespace truelap::launch
