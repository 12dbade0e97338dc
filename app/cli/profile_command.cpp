#include <fmt/format.h>

#include "app/cli/format_option.h"
#include "app/cli/progress_bar.h"
#include "core/import/open_file.h"
#include "core/model/error.h"
#include "core/sections/sections.h"

namespace truelap::cli {
namespace {

struct ProfileArguments {
  std::string file;
  Format format = Format::text;
  std::optional<double> from;
  std::optional<double> to;
  std::optional<std::size_t> run;
  bool full_names = false;
  bool steps = false;
};

std::optional<Interval> range_of(const ProfileArguments& arguments, const Trace& trace) {
  if (!arguments.from && !arguments.to) return std::nullopt;
  const Interval whole = extent(trace);
  const auto time = [](std::optional<double> seconds, Time otherwise) {
    return seconds ? time_at(std::llround(*seconds * 1e9)) : otherwise;
  };
  const Interval range =
      Interval{time(arguments.from, whole.start), time(arguments.to, whole.end)}.clipped(whole);
  if (range.empty()) {
    throw Error(fmt::format("nothing lies between --from and --to: the run goes from {} to {}",
                            format_duration(whole.start.time_since_epoch()),
                            format_duration(whole.end.time_since_epoch())));
  }
  return range;
}

int run_profile(const ProfileArguments& arguments) {
  const Capture capture = importers::open_file(arguments.file, ProgressBar("Reading").progress());
  const std::size_t run = arguments.run ? *arguments.run - 1 : report::first_run_with_work(capture);
  if (arguments.run && run >= capture.runs.size())
    throw Error(fmt::format("{} has only {}", arguments.file, counted(capture.runs.size(), "run", "runs")));
  const std::string no_work = fmt::format(
      "{} has no timeline of GPU work to profile; truelap report says what it holds", arguments.file);
  if (run >= capture.runs.size()) throw Error(no_work);
  read_pages({{capture.runs[run]}}, RoomForPages(), ProgressBar("Reading").progress());
  const Trace& trace = *capture.runs[run];
  const spans::Spans spans{std::make_shared<const work::RunIndex>(capture.runs[run]),
                           std::make_shared<const spans::Sites>(trace)};
  const blame::RunProfile profile = blame::profile_of(spans, range_of(arguments, trace));
  if (profile.processes.empty()) throw Error(no_work);
  const sections::Depth depth =
      arguments.format == Format::markdown ? sections::Depth::page : sections::Depth::screen;
  print(sections::profile_document(trace, profile, {depth, arguments.full_names, arguments.steps}),
        arguments.format, wants_colour(STDOUT_FILENO));
  return exit_code::fine;
}

}  // namespace

Command profile_command(CLI::App& app) {
  const auto arguments = std::make_shared<ProfileArguments>();
  CLI::App* parser = app.add_subcommand("profile", "Say why the GPU waits, by source line");
  parser->add_option("FILE", arguments->file, "A capture, or another profiler's file")->required();
  const auto add_time = [&](const char* name, std::optional<double>& time, const char* help) {
    parser->add_option(name, time, help)
        ->type_name("SECONDS")
        ->transform(in_seconds())
        ->check(CLI::Range(0.0, 1e7).description(""));
  };
  add_time("--from", arguments->from,
           "Profile the stretch from this time in the run, and not the typical step");
  add_time("--to", arguments->to, "The end of that stretch");
  parser->add_option("--run", arguments->run, "Which run, from 1 (default: the first with GPU work)")
      ->type_name("N")
      ->check(CLI::Range(1, 100'000).description(""));
  parser->add_flag("--full-names", arguments->full_names, "Give the kernels' whole names");
  parser->add_flag("--steps", arguments->steps, "List every step in the JSON");
  add_format_option(*parser, arguments->format);
  return {parser, [arguments] { return run_profile(*arguments); }};
}

}  // namespace truelap::cli
