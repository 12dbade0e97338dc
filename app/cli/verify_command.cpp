#include <fmt/format.h>

#include <memory>

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include "app/cli/record_session.h"
#include "core/model/error.h"
#include "core/runs/experiment_plan.h"

namespace truelap::cli {
namespace {

using launch::PlannedRun;

struct VerifyArguments : RecordArguments {
  bool all = false;
  int rounds = 3;
};

/// One run as it is and one untraced show what to try. Each round then makes one run of every kind, so that
/// drift affects them alike.
std::vector<PlannedRun> next_runs(const VerifyArguments& arguments, const launch::Recording& so_far) {
  const std::vector<std::string>& command = arguments.options.command;
  std::vector<PlannedRun> plain{
      {.kind = RunKind::traced, .command = command},
      {.kind = RunKind::readings_only, .command = command, .experiment = Experiment::untraced}};
  if (so_far.capture.runs.empty()) return plain;
  if (so_far.capture.runs.size() > plain.size() || so_far.status != 0) return {};
  const Analysis traced = analysis::analyse(so_far.capture.runs[0], arguments.analysis);
  if (worst_first(traced).empty()) return {};
  const runs::ExperimentPlan plan = runs::plan_experiments(
      traced, analysis::analyse(so_far.capture.runs[1], arguments.analysis), arguments.all);
  std::vector<PlannedRun> more;
  for (int round = 0; round < arguments.rounds; ++round) {
    if (round > 0) more.insert(more.end(), plain.begin(), plain.end());
    for (const auto& [experiment, targets] : plan.interventions)
      more.push_back({RunKind::experiment, command, {}, experiment, targets, plan.patience});
  }
  if (plan.needs_counters && launch::has_counters_library()) more.push_back({RunKind::counters, command});
  for (const std::string& note : plan.notes) tell(note);
  tell(fmt::format("{} to go", counted(more.size(), "more run", "more runs")));
  return more;
}

/// Only the first run would get it, and the others would time something else.
void refuse_piped_input() {
  constexpr int patience_ms = 200;  // For the writer to start.
  struct stat input {};
  pollfd waiting{STDIN_FILENO, POLLIN, 0};
  if (fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode) && poll(&waiting, 1, patience_ms) > 0 &&
      (waiting.revents & POLLIN) != 0)
    throw Error(
        "standard input is a pipe, which only the first run could read. Give it as a file: < FILE, or < "
        "/dev/null");
}

}  // namespace

Command verify_command(CLI::App& app) {
  const auto arguments = std::make_shared<VerifyArguments>();
  CLI::App* parser = app.add_subcommand(
      "verify", "Run a program several times, each with one thing changed, to prove its findings");
  add_output_options(*parser, arguments->output, "The capture (default PROGRAM.truelap)");
  parser->add_flag("--all", arguments->all, "Make every experiment, whatever the findings");
  parser->add_option("--runs", arguments->rounds, "Runs of each kind (default 3)")
      ->check(CLI::Range(1, 100).description(""));
  add_session_options(*parser, *arguments);
  return {
      parser,
      [arguments] {
        refuse_piped_input();
        tell(fmt::format("this runs the program {} to {} times, and changes some of those runs on purpose",
                         2 * arguments->rounds, 5 * arguments->rounds + 1));
        return run_session(
            *arguments,
            [arguments](const launch::Recording& so_far) { return next_runs(*arguments, so_far); },
            sections::experiments_document);
      },
      record_failed};
}

}  // namespace truelap::cli
