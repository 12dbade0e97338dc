// Times the analysis of synthetic runs, each against one of a tenth of its size.
//
//   analysis_bench [READINGS]    ten operations to a reading; a million by default

#include <fmt/format.h>

#include "core/analysis/analysis.h"
#include "tests/bench/support/race.h"
#include "tests/support/synthetic_program.h"

namespace truelap {
namespace {

void launch_some(SyntheticProgram& program, int count, int salt) {
  for (int i = 0; i < count; ++i) program.launch(20us + 37ns * ((salt + i) % 101));
}

/// An event stopwatch inside a host one, inside one round every 100 rounds, inside one round them all.
std::shared_ptr<const Trace> nested(int readings) {
  SyntheticProgram program;
  const EventId start = program.new_event(), stop = program.new_event();
  const Duration begin = program.read_clock(1);
  for (int epoch = 0; epoch < readings / 200; ++epoch) {
    program.read_clock(5);
    for (int round = 0; round < 100; ++round) {
      program.read_clock(10);
      program.record(start, 11);
      launch_some(program, 20, epoch + round);
      program.record(stop, 13);
      program.sync_event(stop);
      program.elapsed(start, stop);
      program.read_clock(15);
    }
    program.read_clock(20);
  }
  program.print(fmt::format("total {} ns\n", ns(program.read_clock(25) - begin)));
  return std::move(program).finish();
}

/// Every reading runs from the same first event, so each window holds all the earlier ones.
template <bool BesidePersistentKernel>
std::shared_ptr<const Trace> cumulative(int readings) {
  SyntheticProgram program;
  if (BesidePersistentKernel) program.launch(readings * 1ms, program.new_stream(StreamKind::non_blocking));
  const EventId start = program.new_event(), stop = program.new_event();
  program.record(start, 1);
  for (int round = 0; round < readings; ++round) {
    launch_some(program, 10, round);
    program.record(stop, 13);
    program.sync_event(stop);
    program.elapsed(start, stop);
  }
  return std::move(program).finish();
}

void run(int readings) {
  for (const auto& [name, make] : {std::pair{"nested", &nested}, std::pair{"cumulative", &cumulative<false>},
                                   std::pair{"beside a persistent kernel", &cumulative<true>}}) {
    const auto small = make(readings / 10), large = make(readings);
    fmt::print("{}: {} operations, {} readings\n", name, large->operations.size(),
               analysis::analyse(large).readings.size());
    std::fflush(stdout);
    race({{"a tenth", [&] { analysis::analyse(small); }}, {"whole", [&] { analysis::analyse(large); }}});
  }
}

}  // namespace
}  // namespace truelap

int main(int argc, char** argv) {
  try {
    truelap::run(argc > 1 ? std::stoi(argv[1]) : 1'000'000);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "analysis_bench: %s\n", error.what());
    return 1;
  }
}
