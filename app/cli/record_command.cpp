#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <iostream>
#include <memory>
#include <sstream>

#include "app/cli/analysis_options.h"
#include "capture/launch/recording.h"
#include "capture/launch/target.h"
#include "core/model/text.h"
#include "core/sections/sections.h"
#include "core/store/capture_file.h"
#include "core/store/file_lock.h"
#include "core/writers/writers.h"

namespace truelap::cli {
namespace {

constexpr int record_failed = 125;

struct CaptureOutput {
  std::string pattern;
  bool force = false;
  bool append = false;
};

struct RecordArguments {
  launch::RecordOptions options;
  CaptureOutput output;
  spans::Overrides analysis;
  std::string spool;
  bool progress = false;
};

/// Standard error may be gone, as when ssh drops, and the capture must be written all the same.
void tell(const std::string& text) {
  std::cerr << "truelap: " + printable(text) + "\n";
}

bool user_agrees(const std::string& question) {
  if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO) || tcgetpgrp(STDIN_FILENO) != getpgrp()) return false;
  std::cerr << "truelap: " << printable(question) << " [y/N] ";
  std::string answer;
  return std::getline(std::cin, answer) && (answer.starts_with('y') || answer.starts_with('Y'));
}

/// Fails before the run, not after it, if the capture could not be written.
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

void save_recording(Capture capture, const std::filesystem::path& path, const CaptureOutput& output) {
  const store::FileLock lock(path);
  if (!output.force && std::filesystem::exists(path)) {
    if (!output.append)
      throw Error(
          fmt::format("{} was made by something else meanwhile, and is left as it is", path.string()));
    const Capture earlier = store::load_for_rewriting(path);
    capture.runs.insert(capture.runs.begin(), earlier.runs.begin(), earlier.runs.end());
  }
  store::save_capture(capture, path);
}

/// The capture is safe by now, so a failure here must not replace the target's exit status.
void print_report(const Capture& capture, const spans::Overrides& options) {
  try {
    std::ostringstream text;
    const report::Report report = report::make_report(capture, options);
    writers::write_text(text, sections::report_document(report), wants_colour(STDERR_FILENO));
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

int run_record(RecordArguments& arguments) {
  fill_closed_descriptors();
  if (arguments.output.pattern.empty()) {
    arguments.output.pattern = fmt::format("{}.truelap", file_name(arguments.options.command.front()));
  }
  const std::filesystem::path path = checked_path(arguments.output);
  if (arguments.output.append && std::filesystem::exists(path)) store::load_for_rewriting(path);
  const auto step = [&arguments](const std::string& text) {
    if (arguments.progress) tell("progress: " + text);
  };

  launch::SignalRelay signals;
  launch::Spool spool(arguments.spool);
  launch::Recording recording;
  try {
    recording = launch::record(arguments.options, spool, signals, {step, tell});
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
  if (!arguments.progress) print_report(recording.capture, arguments.analysis);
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

void add_run_options(CLI::App& parser, launch::RecordOptions& options) {
  parser.add_option("--runs", options.runs, "Run the program this many times")->check(CLI::Range(1, 10'000));
  parser
      .add_option("--sweep", options.sweep, "Run once for each value, put in place of {NAME} in the command")
      ->type_name("NAME=a,b,c");
  CLI::Option* readings_only = parser.add_flag("--readings-only", options.readings_only,
                                               "Record the program's stopwatches without tracing the GPU");
  parser
      .add_option("--untraced-runs", options.untraced_runs,
                  "Mix in this many runs with readings only, to show how far tracing moves each reading")
      ->check(CLI::Range(0, 10'000))
      ->excludes(readings_only);
  parser
      .add_flag("--graph-nodes", options.graph_nodes,
                "Trace the kernels and events inside CUDA graphs, which slows them")
      ->excludes(readings_only);
  parser
      .add_flag("--event-timestamps", options.event_timestamps,
                "Ask the GPU when it reached each event, which shifts event readings")
      ->excludes(readings_only);
  CLI::Option* no_sampling = parser.add_flag("--no-sampling", options.no_sampling,
                                             "Do not sample what Python's threads do between CUDA calls");
  parser
      .add_flag("--sample-native", options.sample_native,
                "Sample a program without Python too, by a signal that can cut its sleeps short")
      ->excludes(no_sampling);
  parser.add_flag("--no-python-patch", options.no_python_patch,
                  "Leave Python's subtraction alone, and infer which clock reads are pairs");
  parser.add_flag("--step-aside", options.step_aside, "Leave CUPTI to a profiler inside the program");
}

void add_counter_options(CLI::App& parser, launch::CounterOptions& options) {
  CLI::Option* counters =
      parser.add_flag("--counters", options.wanted, "Add a separate run that reads the GPU's cycle counters");
  parser.add_option("--kernel", options.kernel, "Count only the kernels whose names hold this")
      ->type_name("REGEX")
      ->needs(counters);
  parser
      .add_option("--launches", options.launches,
                  "Count this many launches of each kernel and shape (default 3)")
      ->type_name("N")
      ->check(CLI::Range(1, 1000).description(""))
      ->needs(counters);
}

void add_limit_options(CLI::App& parser, launch::RecordOptions& options) {
  const auto seconds =
      CLI::AsNumberWithUnit(std::map<std::string, double>{{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}})
          .description("");
  parser.add_option("--delay", options.delay_seconds, "Start recording this long after the program starts")
      ->type_name("SECONDS")
      ->transform(seconds)
      ->check(CLI::Range(0.0, 1e7).description(""));
  parser
      .add_option("--duration", options.duration_seconds,
                  "Stop recording after this long; the program runs on")
      ->type_name("SECONDS")
      ->transform(seconds)
      ->check(CLI::Range(1e-6, 1e7).description(""));
  parser
      .add_option("--capture-range", options.capture_range,
                  "Record only between cudaProfilerStart and Stop, or inside an NVTX range")
      ->type_name("cudaProfilerApi|nvtx:NAME");
  parser
      .add_option("--max-size", options.max_bytes,
                  "Stop recording when a run's spool is this large (default 4G)")
      ->type_name("SIZE")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(1e6, 1e15).description(""));
}

}  // namespace

Command record_command(CLI::App& app) {
  const auto arguments = std::make_shared<RecordArguments>();
  launch::RecordOptions& options = arguments->options;
  CLI::App* parser = app.add_subcommand("record", "Run a program, record its timings and report on them");
  add_output_options(
      *parser, arguments->output,
      "The capture (default PROGRAM.truelap); %q{VARIABLE}, %h (host) and %p (process id) are filled in");
  add_run_options(*parser, options);
  add_counter_options(*parser, options.counters);
  add_limit_options(*parser, options);
  add_analysis_options(*parser, arguments->analysis);
  parser->add_flag("!--no-output", options.keep_output,
                   "Leave the program's output alone and store none of it");
  parser->add_option("--spool", arguments->spool, "Where to keep the raw records (default $TMPDIR or /tmp)")
      ->type_name("FOLDER");
  parser->add_option("--cupti", options.cupti, "The libcupti.so to use")->check(CLI::ExistingFile);
  parser->add_flag("--progress", arguments->progress, "Print a line for each step in place of the report");
  parser->add_option("program", options.command, "The program and its arguments, after --")->required();
  parser->positionals_at_end();
  return {parser, [arguments] { return run_record(*arguments); }, record_failed};
}

Command recover_command(CLI::App& app) {
  const auto arguments = std::make_shared<RecordArguments>();
  CLI::App* parser =
      app.add_subcommand("recover", "Make a capture from the spool of a recording that was cut off");
  parser->add_option("spool", arguments->spool, "The spool's folder (default: the latest one left behind)");
  add_output_options(*parser, arguments->output, "The capture to write");
  parser->get_option("--output")->required();
  return {
      parser, [arguments] {
        const std::optional<std::filesystem::path> spool =
            arguments->spool.empty() ? launch::latest_abandoned_spool() : arguments->spool;
        if (!spool)
          throw Error("no recording left a spool in $TMPDIR or /tmp. If it used --spool, name the folder.");
        const std::filesystem::path path = checked_path(arguments->output);
        save_recording(launch::recover_spool(*spool), path, arguments->output);
        tell(fmt::format("wrote {}; the spool {} can now be deleted", path.string(), spool->string()));
        return exit_code::fine;
      }};
}

}  // namespace truelap::cli
