// truelap import and truelap export.

#include <fmt/format.h>

#include <fstream>

#include "app/cli/analysis_options.h"
#include "app/cli/commands.h"
#include "app/cli/progress_bar.h"
#include "app/cli/record_session.h"
#include "core/exports/exports.h"
#include "core/import/join.h"
#include "core/import/open_file.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/report/redact.h"
#include "core/sections/sections.h"
#include "core/store/atomic_file.h"
#include "core/store/capture_file.h"
#include "core/store/file_lock.h"
#include "core/writers/writers.h"

namespace truelap::cli {
namespace {

struct FileArguments {
  std::vector<std::string> inputs;
  std::string output;
  std::string format;
  spans::Overrides analysis;
  bool redact = false;
};

void add_output_options(CLI::App& parser, FileArguments& arguments) {
  parser.add_option("-o,--output", arguments.output, "The file to write")->required()->type_name("FILE");
  parser.add_flag("--redact", arguments.redact,
                  "Leave out paths, arguments, host names and the program's output");
}

Capture read_inputs(const FileArguments& arguments) {
  std::vector<Capture> captures;
  for (const std::string& input : arguments.inputs) {
    std::error_code absent;
    if (std::filesystem::equivalent(input, arguments.output, absent)) {
      throw Error(fmt::format("{} is an input, and would be lost; give -o another name", arguments.output));
    }
    captures.push_back(
        importers::open_file(input, ProgressBar(fmt::format("Reading {}", file_name(input))).progress()));
  }
  const Capture joined = importers::join_captures(captures);
  return arguments.redact ? report::redacted(joined) : joined;
}

/// A damaged capture may have some.
bool has_recordings_beyond(const std::filesystem::path& path, const Capture& kept) try {
  return std::ranges::any_of(store::load_capture(path).runs, [&kept](const auto& run) {
    return run->info.tool.starts_with("Truelap") &&
           std::ranges::none_of(kept.runs, [&run](const auto& other) { return is_same_run(*run, *other); });
  });
} catch (const Error&) {
  return true;
}

/// Other output can be made again, but a recording cannot. Those in `kept` are about to be written back.
void copy_recordings_aside(const std::filesystem::path& path, const Capture& kept) {
  std::string head(100, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  if (!store::is_capture(head) || !has_recordings_beyond(path, kept)) return;
  std::filesystem::path aside = path;
  for (int number = 1; std::filesystem::exists(aside); ++number)
    aside = std::filesystem::path(path).replace_extension(fmt::format("replaced-{}.truelap", number));
  store::write_file(aside, [&](std::ostream& out) { out << std::ifstream(path, std::ios::binary).rdbuf(); });
  fmt::print(stderr, "{} held another recording, which is kept as {}\n", printable(path.string()),
             printable(aside.string()));
}

void replace_output(const std::filesystem::path& path, const Capture& kept,
                    const std::function<void()>& write) {
  std::error_code absent;
  if (std::filesystem::is_other(path, absent)) return write();
  const store::FileLock lock(path);
  copy_recordings_aside(path, kept);
  write();
}

int import_files(const FileArguments& arguments) {
  const Capture capture = read_inputs(arguments);
  replace_output(arguments.output, capture,
                 [&] { store::save_capture(capture, arguments.output, ProgressBar("Saving").progress()); });
  for (std::size_t index = 0; index < capture.runs.size(); ++index) {
    const Trace& run = *capture.runs[index];
    const std::string content =
        run.info.kind == RunKind::summary
            ? counted(run.summaries.size(), "row", "rows")
            : fmt::format("{}, {}", counted(run.operations.size(), "operation", "operations"),
                          counted(run.calls.size(), "call", "calls"));
    fmt::print(stderr, "Run {}: {}, {}\n", index + 1, printable(run.info.tool), content);
    for (const Notice& notice : run.notices) fmt::print(stderr, "  {}\n", printable(notice.message));
  }
  fmt::print(stderr, "Wrote {}\n", printable(arguments.output));
  return exit_code::fine;
}

void write_export(const FileArguments& arguments, const report::Report& report) {
  ProgressBar bar("Writing");
  if (arguments.format == "sqlite") {
    exports::export_sqlite(arguments.output, report, bar.progress());
  } else if (arguments.format == "perfetto") {
    store::write_file(arguments.output,
                      [&](std::ostream& out) { exports::write_perfetto(out, report, bar.progress()); });
  } else {
    store::write_file(arguments.output, [&](std::ostream& out) {
      writers::write_html(out, sections::report_document(report, {sections::Depth::charts}));
    });
  }
}

int export_file(const FileArguments& arguments) {
  const Capture capture = read_inputs(arguments);
  const report::Report report =
      report::make_report(capture, arguments.analysis, ProgressBar("Analysing").progress());
  print_pairing_notes(report);
  replace_output(arguments.output, {}, [&] { write_export(arguments, report); });
  return exit_code::fine;
}

}  // namespace

Command import_command(CLI::App& app) {
  const auto arguments = std::make_shared<FileArguments>();
  CLI::App* parser = app.add_subcommand(
      "import", "Join other profilers' files, or the captures of several ranks, into one capture");
  parser
      ->add_option(
          "FILE", arguments->inputs,
          "Captures, or files from Nsight Systems, Nsight Compute, nvprof, PyTorch, JAX or TensorFlow")
      ->required();
  add_output_options(*parser, *arguments);
  return {parser, [arguments] { return import_files(*arguments); }};
}

Command export_command(CLI::App& app) {
  const auto arguments = std::make_shared<FileArguments>();
  CLI::App* parser =
      app.add_subcommand("export", "Write a Perfetto trace, an HTML report or plain SQLite tables");
  parser->add_option("FILE", arguments->inputs, "A capture, or another profiler's file")
      ->required()
      ->expected(1);
  parser->add_option("--format", arguments->format, "What to write")
      ->required()
      ->check(CLI::IsMember({"perfetto", "html", "sqlite"}));
  add_output_options(*parser, *arguments);
  add_analysis_options(*parser, arguments->analysis);
  return {parser, [arguments] { return export_file(*arguments); }};
}

}  // namespace truelap::cli
