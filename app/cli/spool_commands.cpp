// The commands that make a capture from a spool.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <memory>
#include <thread>

#include <unistd.h>
#include <csignal>
#include "app/cli/record_session.h"
#include "capture/launch/attended_run.h"
#include "capture/launch/run_reader.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/store/capture_file.h"

namespace truelap::cli {
namespace {

namespace fs = std::filesystem;

CLI::App* add_spool_command(CLI::App& app, const char* name, const char* help, const char* spool_help,
                            RecordArguments& arguments) {
  CLI::App* parser = app.add_subcommand(name, help);
  parser->add_option("spool", arguments.spool, spool_help);
  add_output_options(*parser, arguments.output, "The capture to write");
  parser->get_option("--output")->required();
  return parser;
}

fs::path latest_abandoned() {
  std::vector<launch::FoundSpool> found = launch::spools_in({});
  std::erase_if(found, [](const launch::FoundSpool& one) { return one.is_in_use; });
  if (found.empty())
    throw Error("no recording left a spool in $TMPDIR or /tmp. If it used --spool, name the folder.");
  return found.back().path;
}

/// `named` is a spool, the folder that `--spool` named, or empty.
fs::path running_spool(const fs::path& named) {
  if (!named.empty() && exists(named / "1" / launch::start_name)) return named;
  std::vector<std::string> running;
  fs::path only;
  for (const auto& [path, is_in_use] : launch::spools_in(named)) {
    const fs::path start = path / "1" / launch::start_name;
    if (!is_in_use || !exists(start)) continue;
    only = path;
    running.push_back(fmt::format("{} ({})", path.string(),
                                  fmt::join(store::load_capture(start).runs.at(0)->info.command, " ")));
  }
  if (running.empty()) {
    throw Error(
        fmt::format("no recording is running with its spool in {}. Name the folder that it gave to --spool.",
                    named.empty() ? "$TMPDIR or /tmp" : named.string()));
  }
  if (running.size() > 1)
    throw Error(fmt::format("several recordings are running. Name one: {}", fmt::join(running, "; ")));
  return only;
}

struct SnapshotArguments : RecordArguments {
  double last_seconds = 0;
  bool follows = false;
};

int run_snapshot(SnapshotArguments& arguments) {
  const fs::path spool = running_spool(arguments.spool);
  const fs::path path = checked_path(arguments.output);
  const Duration last(std::llround(arguments.last_seconds * 1e9));
  launch::Snapshots snapshots(spool, last);
  std::optional<Capture> capture = snapshots.take();
  if (!arguments.follows) {
    if (!capture)
      throw Error(
          fmt::format("the recording in {} ended meanwhile, and wrote its own capture", spool.string()));
    save_recording(*std::move(capture), path, arguments.output);
    tell(fmt::format("wrote {}; the recording goes on", path.string()));
    return exit_code::fine;
  }
  // A spool that is kept after its recording has ended is in nobody's use.
  for (; capture && std::cout && !launch::try_lock_alone(spool); capture = snapshots.take()) {
    save_recording(*std::move(capture), path, arguments.output);
    arguments.output.force = true;
    std::cout << "wrote " << printable(path.string()) << std::endl;
    std::this_thread::sleep_for(20ms);  // Between two runs, a snapshot does not wait.
  }
  tell("the recording has ended, and wrote its own capture");
  return exit_code::fine;
}

}  // namespace

Command recover_command(CLI::App& app) {
  const auto arguments = std::make_shared<RecordArguments>();
  return {add_spool_command(app, "recover", "Make a capture from the spool of a recording that was cut off",
                            "The spool's folder (default: the latest one left behind)", *arguments),
          [arguments] {
            const fs::path spool = arguments->spool.empty() ? latest_abandoned() : fs::path(arguments->spool);
            const fs::path path = checked_path(arguments->output);
            save_recording(launch::recover_spool(spool), path, arguments->output);
            tell(fmt::format("wrote {}; the spool {} can now be deleted", path.string(), spool.string()));
            return exit_code::fine;
          }};
}

Command snapshot_command(CLI::App& app) {
  const auto arguments = std::make_shared<SnapshotArguments>();
  CLI::App* parser = add_spool_command(
      app, "snapshot", "Make a capture of what a running recording has so far",
      "Its spool, or the folder that holds it (default: the only one in $TMPDIR or /tmp)", *arguments);
  parser->add_option("--last", arguments->last_seconds, "Only this much of the end of the current run")
      ->type_name("SECONDS")
      ->transform(in_seconds())
      ->check(CLI::Range(1e-3, 1e7).description(""));
  parser
      ->add_flag("--follow", arguments->follows,
                 "Write FILE again and again, with a line of output each time")
      ->excludes("--append");
  return {parser, [arguments] { return run_snapshot(*arguments); }};
}

/// The Python package's own, and so left out of the help.
Command attend_command(CLI::App& app) {
  const auto arguments = std::make_shared<RecordArguments>();
  CLI::App* parser = app.add_subcommand("attend")->group("");
  parser->add_option("-o", arguments->output.pattern)->required();
  parser->add_option("program", arguments->options.command)->required();
  parser->positionals_at_end();
  return {parser, [arguments] {
            // A program that waits for all of its children must not wait for this.
            if (fork() > 0) _exit(exit_code::fine);
            std::signal(SIGPIPE, SIG_IGN);
            launch::Spool spool({});
            const fs::path path = checked_path(arguments->output);
            save_recording(launch::attend_run(arguments->options, spool, std::cin, std::cout), path,
                           arguments->output);
            spool.keep(false);
            return exit_code::fine;
          }};
}

}  // namespace truelap::cli
