#include "app/cli/record_session.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <iostream>
#include <sstream>

#include "app/cli/analysis_options.h"
#include "capture/launch/target.h"
#include "core/model/text.h"
#include "core/store/capture_file.h"
#include "core/store/file_lock.h"
#include "core/writers/writers.h"

namespace truelap::cli {
namespace {

bool user_agrees(const std::string& question) {
  if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO) || tcgetpgrp(STDIN_FILENO) != getpgrp()) return false;
  std::cerr << "truelap: " << printable(question) << " [y/N] ";
  std::string answer;
  return std::getline(std::cin, answer) && (answer.starts_with('y') || answer.starts_with('Y'));
}

/// The capture is safe by now, so a failure here must not replace the target's exit status.
void print_report(const Capture& capture, const spans::Overrides& options, const Summary& summary) {
  try {
    std::ostringstream text;
    const report::Report report = report::make_report(capture, options);
    writers::write_text(text, summary(report), wants_colour(STDERR_FILENO));
    std::cerr << "\n" + text.str();
  } catch (const std::exception& error) {
    tell(error.what());
  }
}

/// Otherwise the next file opened would take a closed descriptor's place, and receive the target's output.
void fill_closed_descriptors() {
  for (int number = 0; number <= STDERR_FILENO; ++number) {
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDWR | O_CLOEXEC);
  }
}

}  // namespace

/// Standard error may be gone, as when ssh drops, and the capture must be written all the same.
void tell(const std::string& text) {
  std::cerr << "truelap: " + printable(text) + "\n";
}

std::filesystem::path checked_path(CaptureOutput& output) {
  std::filesystem::path path = launch::expand_output_name(output.pattern, launch::own_environment());
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw Error(fmt::format("cannot write {}: it is a folder. Name a file with -o.", path.string()));
  }
  std::string probe = path.parent_path() / ".truelap-XXXXXX";
  if (!launch::Descriptor(mkstemp(probe.data()))) {
    throw Error(fmt::format("cannot write {}: {}. Choose another place with -o.", path.string(),
                            std::strerror(errno)));
  }
  unlink(probe.c_str());
  if (!std::filesystem::exists(path) || output.force || output.append) return path;
  output.force = user_agrees(fmt::format("{} exists. Replace it?", path.string()));
  if (!output.force) {
    throw Error(
        fmt::format("{} exists. Use --force to replace it, --append to add to it, or another name with -o.",
                    path.string()));
  }
  return path;
}

bool is_same_run(const Trace& one, const Trace& other) {
  return one.info.unix_ns_at_zero == other.info.unix_ns_at_zero && one.info.host == other.info.host;
}

void save_recording(Capture capture, const std::filesystem::path& path, const CaptureOutput& output) {
  const store::FileLock lock(path);
  if (!output.force && std::filesystem::exists(path)) {
    Capture others;
    if (output.append || output.has_earlier_state) others = store::load_for_rewriting(path);
    std::erase_if(others.runs, [&](const auto& other) {
      // An earlier state of the same run, from the end of a stretch or a snapshot.
      return std::ranges::any_of(capture.runs,
                                 [&other](const auto& own) { return is_same_run(*own, *other); });
    });
    if (!output.append && !output.has_earlier_state)
      throw Error(
          fmt::format("{} was made by something else meanwhile, and is left as it is", path.string()));
    capture.runs.insert(capture.runs.begin(), others.runs.begin(), others.runs.end());
  }
  store::save_capture(capture, path);
}

int run_session(RecordArguments& arguments, const launch::Planner& planner, const Summary& summary) {
  fill_closed_descriptors();
  if (arguments.output.pattern.empty()) {
    arguments.output.pattern = fmt::format("{}.truelap", file_name(arguments.options.command.front()));
  }
  const std::filesystem::path path = checked_path(arguments.output);
  if (arguments.output.append && std::filesystem::exists(path)) store::load_for_rewriting(path);
  const auto step = [&arguments](const std::string& text) {
    if (arguments.progress) tell("progress: " + text);
  };

  const auto save_early = [&arguments, &path](const Capture& capture) {
    save_recording(capture, path, arguments.output);
    if (!std::exchange(arguments.output.has_earlier_state, true))
      tell(fmt::format("{} has the stretch that ended, and the program runs on", path.string()));
  };

  launch::SignalRelay signals;
  launch::Spool spool(arguments.spool);
  launch::Recording recording;
  try {
    recording = launch::record(arguments.options, planner, spool, signals, {step, tell, save_early});
    step("writing the capture");
    save_recording(recording.capture, path, arguments.output);
    spool.keep(false);
  } catch (const std::exception& error) {
    tell(error.what());
    if (spool.is_kept()) {
      tell(fmt::format("what was recorded is kept; save it with: truelap recover {} -o FILE",
                       spool.path().string()));
    }
    const auto* launch = dynamic_cast<const launch::LaunchError*>(&error);
    return launch ? launch->status : record_failed;
  }
  if (!arguments.progress) print_report(recording.capture, arguments.analysis, summary);
  tell(fmt::format("wrote {}", path.string()));
  if (recording.output_error == 0) return recording.status;
  tell(fmt::format("cannot write the program's output: {}. The capture has it.",
                   std::strerror(recording.output_error)));
  return recording.status != 0 ? recording.status : record_failed;
}

void add_output_options(CLI::App& parser, CaptureOutput& output, const std::string& help) {
  parser.add_option("-o,--output", output.pattern, help)->type_name("FILE");
  CLI::Option* force = parser.add_flag("-f,--force", output.force, "Replace FILE if it exists");
  parser.add_flag("--append", output.append, "Add the runs to FILE if it exists")->excludes(force);
}

void add_session_options(CLI::App& parser, RecordArguments& arguments) {
  add_analysis_options(parser, arguments.analysis);
  parser.add_option("--spool", arguments.spool, "Where to keep the raw records (default $TMPDIR or /tmp)")
      ->type_name("FOLDER");
  parser.add_option("--cupti", arguments.options.cupti, "The libcupti.so to use")->check(CLI::ExistingFile);
  parser.add_flag("--progress", arguments.progress, "Print a line for each step in place of the report");
  parser.add_option("program", arguments.options.command, "The program and its arguments, after --")
      ->required();
  parser.positionals_at_end();
}

}  // namespace truelap::cli
