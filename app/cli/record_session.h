#pragma once

// What the commands that run a program share.

#include "app/cli/commands.h"
#include "capture/launch/recording.h"
#include "core/sections/sections.h"

namespace truelap::cli {

constexpr int record_failed = 125;

struct CaptureOutput {
  std::string pattern;
  bool force = false;
  bool append = false;
  bool has_earlier_state =
      false;  ///< The file was written before, with as much as there was of the same runs.
};

struct RecordArguments {
  launch::RecordOptions options;
  CaptureOutput output;
  spans::Overrides analysis;
  std::string spool;
  bool progress = false;
};

void tell(const std::string& text);

void add_output_options(CLI::App& parser, CaptureOutput& output, const std::string& help);
/// With the program itself, so they come last.
void add_session_options(CLI::App& parser, RecordArguments& arguments);

/// Fails before the run, not after it, if the capture could not be written.
std::filesystem::path checked_path(CaptureOutput& output);

/// Also if one is an earlier state of the other.
bool is_same_run(const Trace& one, const Trace& other);
void save_recording(Capture capture, const std::filesystem::path& path, const CaptureOutput& output);

using Summary = std::function<document::Document(const report::Report&)>;

/// Records, saves and prints the summary. Returns the exit code.
int run_session(RecordArguments& arguments, const launch::Planner& planner, const Summary& summary);

}  // namespace truelap::cli
