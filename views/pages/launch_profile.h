#pragma once

#include <QSettings>
#include <QStringList>
#include <array>

namespace truelap::views {

/// An option of `truelap record`, which gets a field in the form.
struct RecordOption {
  enum Kind : std::uint8_t { value, flag };
  const char* name;
  Kind kind;
  const char* title;
  const char* hint;
  const char* section = nullptr;  ///< Set on the first option of each.
};

constexpr auto record_options = std::to_array<RecordOption>({
    {"--runs", RecordOption::value, "Runs", "1", "Repeats"},
    {"--untraced-runs", RecordOption::value, "Untraced runs", "0; they show what tracing costs"},
    {"--sweep", RecordOption::value, "Sweep", "N=10,100,200, with {N} in the arguments"},
    {"--readings-only", RecordOption::flag, "Readings only", "Does not trace the GPU.", "What to record"},
    {"--event-timestamps", RecordOption::flag, "Event timestamps",
     "Measures where events lie, which shifts their readings."},
    {"--graph-nodes", RecordOption::flag, "Kernels inside graphs", "Slows CUDA graphs."},
    {"--counters", RecordOption::flag, "Hardware counters",
     "Adds a separate run that reads cycle and memory counters."},
    {"--step-aside", RecordOption::flag, "Step aside", "Leaves CUPTI to a profiler inside the program."},
    {"--no-output", RecordOption::flag, "Keep no output", "Leaves the program's output out of the capture."},
    {"--kernel", RecordOption::value, "Counters of", "A regular expression for kernel names"},
    {"--delay", RecordOption::value, "Delay", "Before recording starts, such as 30s", "Limits"},
    {"--duration", RecordOption::value, "Record for", "Such as 10s; the program runs on"},
    {"--capture-range", RecordOption::value, "Only inside", "cudaProfilerApi, or nvtx:NAME"},
    {"--max-size", RecordOption::value, "Largest spool", "4G"},
});

/// What to record and how, as the user typed it.
struct LaunchProfile {
  QString program;
  QString arguments;     ///< Quoted as in a shell.
  QString folder;        ///< Empty: the window's own, or the home folder on another machine.
  QString environment;   ///< NAME=value, one to a line.
  QString output;        ///< Empty: a new file in the user's data folder.
  QVariantMap options;   ///< By RecordOption::name, those that are set.
  QString more_options;  ///< Passed to `truelap record`, quoted as in a shell.
  QString host;          ///< As ssh knows it; empty for this machine.
  QString remote_truelap;
  bool verifies = false;  ///< Run `truelap verify`, which takes none of the options. This is never saved.

  const char* command() const { return verifies ? "verify" : "record"; }
};

QVariantMap to_map(const LaunchProfile& profile);
LaunchProfile profile_from(const QVariantMap& map);

/// Splits at spaces, honouring quotes and backslashes as a POSIX shell does, and expands nothing. Throws
/// Error.
QStringList split_words(const QString& text);
/// The reverse, which a POSIX shell also reads back as the same words.
QString join_words(const QStringList& words);

/// A path for `-o`, which expands %p and its like.
inline QString literal_name(QString path) {
  return path.replace("%", "%%");
}

/// The NAME=value settings of `profile.environment`. Throws Error.
QStringList environment_of(const LaunchProfile& profile);
/// What follows `truelap record -o FILE` on the command line. Throws Error.
QStringList record_arguments(const LaunchProfile& profile);

}  // namespace truelap::views
