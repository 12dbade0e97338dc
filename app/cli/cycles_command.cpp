#include <iostream>

#include "app/cli/format_option.h"
#include "app/cli/progress_bar.h"
#include "core/cycles/typed_numbers.h"
#include "core/import/open_file.h"
#include "core/model/error.h"
#include "core/records/kernel_pattern.h"
#include "core/sections/sections.h"

namespace truelap::cli {
namespace {

struct CyclesArguments {
  std::vector<std::string> files;
  std::string kernel;
  cycles::TypedNumbers typed;
  Format format = Format::text;
};

std::vector<cycles::KernelCounts> counts_in_files(const CyclesArguments& arguments) {
  const KernelPattern pattern(arguments.kernel);
  Capture all;
  for (const std::string& file : arguments.files) {
    ProgressBar bar("Reading");
    for (auto& run : importers::open_file(file, bar.progress()).runs) all.runs.push_back(std::move(run));
  }
  std::vector<cycles::KernelCounts> kernels = cycles::kernel_counts(all);
  if (kernels.empty()) {
    std::string why =
        "Record with --counters, or collect sm__cycles_elapsed with Nsight Compute or elapsed_cycles_sm with "
        "nvprof.";
    for (const auto& run : all.runs) {
      if (run->info.kind == RunKind::counters && !run->notices.empty()) why = run->notices.front().message;
    }
    throw Error("there are no cycle counters in " + CLI::detail::join(arguments.files, ", ") + ". " + why);
  }
  std::erase_if(kernels,
                [&pattern](const cycles::KernelCounts& kernel) { return !pattern.matches(kernel.name); });
  if (kernels.empty()) throw Error("no kernel with counters matches --kernel " + arguments.kernel + ".");
  return kernels;
}

int run_cycles(const CyclesArguments& arguments) {
  const cycles::TypedNumbers& typed = arguments.typed;
  if (arguments.files.empty() &&
      (typed.cycles + typed.active_cycles + typed.bytes + typed.transactions).empty()) {
    throw Error(
        "give a file with counters, or numbers: --cycles 15530199 --sms 13 --clock 820MHz --duration 2.18ms");
  }
  std::vector<cycles::Reconciliation> kernels;
  for (cycles::KernelCounts& counts : cycles::with_typed_numbers(
           arguments.files.empty() ? std::vector<cycles::KernelCounts>() : counts_in_files(arguments),
           typed)) {
    kernels.push_back(cycles::reconcile(std::move(counts)));
  }
  print(sections::cycles_document(kernels), arguments.format);
  return exit_code::fine;
}

}  // namespace

Command cycles_command(CLI::App& app) {
  const auto arguments = std::make_shared<CyclesArguments>();
  CLI::App* parser = app.add_subcommand("cycles", "Reconcile cycle counters with kernel time");
  const auto add = [parser](const char* name, const char* type, std::string& value, const char* help) {
    parser->add_option(name, value, help)->type_name(type);
  };
  cycles::TypedNumbers& typed = arguments->typed;
  parser->add_option("FILE", arguments->files, "Files with counters, and traces of the same kernels")
      ->type_name("");
  add("--kernel", "REGEX", arguments->kernel, "Only the kernels whose names hold this");
  add("--cycles", "N", typed.cycles, "Elapsed cycles, summed over the SMs");
  add("--active-cycles", "N", typed.active_cycles, "Active cycles, summed over the SMs");
  add("--sms", "N", typed.sms, "The GPU's number of SMs");
  add("--clock", "RATE", typed.clock, "The nominal SM clock, such as 820MHz");
  add("--duration", "TIME", typed.duration, "The kernel's traced duration, such as 2.18ms");
  add("--bytes", "SIZE", typed.bytes, "L2 traffic, such as 125.6MB");
  add("--transactions", "N", typed.transactions, "L2 traffic, in transactions of 32 bytes");
  add("--throughput", "RATE", typed.throughput, "L2 throughput, such as 56.98GB/s");
  add_format_option(*parser, arguments->format);
  return {parser, [arguments] { return run_cycles(*arguments); }};
}

}  // namespace truelap::cli
