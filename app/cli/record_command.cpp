
#include <memory>

#include "app/cli/record_session.h"

namespace truelap::cli {
namespace {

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
  parser
      .add_flag("--whole-graphs", options.whole_graphs,
                "Trace graphs whole even with a chosen stretch, or in JAX")
      ->excludes("--graph-nodes");
  parser.add_flag("--no-migrations", options.no_migrations,
                  "Do not trace unified memory, which slows its page faults");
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
  parser.add_option("--delay", options.delay_seconds, "Start recording this long after the program starts")
      ->type_name("SECONDS")
      ->transform(in_seconds())
      ->check(CLI::Range(0.0, 1e7).description(""));
  parser
      .add_option("--duration", options.duration_seconds,
                  "Write the capture after this long; the program runs on")
      ->type_name("SECONDS")
      ->transform(in_seconds())
      ->check(CLI::Range(1e-6, 1e7).description(""));
  parser
      .add_option("--keep-last", options.keep_seconds,
                  "Keep only this much of the past, for `truelap snapshot`")
      ->type_name("SECONDS")
      ->transform(in_seconds())
      ->check(CLI::Range(0.1, 1e7).description(""));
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

  parser->add_flag("!--no-output", options.keep_output,
                   "Leave the program's output alone and store none of it");
  add_session_options(*parser, *arguments);
  const auto summary = [](const report::Report& report) { return sections::report_document(report); };
  return {parser, [=] { return run_session(*arguments, launch::planner_for(arguments->options), summary); },
          record_failed};
}

}  // namespace truelap::cli
