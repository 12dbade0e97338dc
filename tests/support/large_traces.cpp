#include "tests/support/large_traces.h"

#include <random>

#include "tests/support/synthetic_program.h"

namespace truelap {

std::shared_ptr<const Trace> in_pages(const Trace& trace, unsigned page_bits) {
  const auto paged = [page_bits]<class Rows>(const Rows& rows) {
    Rows copy;
    copy.pack_as_it_grows(page_bits);
    for (std::uint32_t id = 0; id < rows.size(); ++id) copy.push_back(rows[id]);
    copy.pack_held();
    return copy;
  };
  const auto copy = std::make_shared<Trace>(trace);
  copy->calls = paged(trace.calls);
  copy->operations = paged(trace.operations);
  copy->clock_reads = paged(trace.clock_reads);
  copy->samples = paged(trace.samples);
  return copy;
}

std::shared_ptr<const Trace> sampled_run(std::uint32_t samples) {
  SyntheticProgram program;
  std::mt19937 random(1);
  while (program.draft().samples.size() < samples) {
    program.launch(5us);
    program.sync();
    for (int turn = 0; turn < 1000; ++turn)
      program.spend(1ms * (1 + random() % 9), {{30U + turn % 2, "prepare"}, {16}});
  }
  program.launch(5us);
  return std::move(program).finish();
}

std::shared_ptr<const Trace> bursty_run(std::uint32_t launches, unsigned seed) {
  SyntheticProgram program;
  std::mt19937 random(seed);
  std::array<StreamId, 5> streams{};
  for (StreamId& stream : streams) stream = program.new_stream(StreamKind::non_blocking);
  const ThreadId helper = program.new_thread("helper");
  bool has_needle = false;
  for (std::uint32_t done = 0; done < launches;) {
    program.read_clock(10);
    for (const std::uint32_t end = done + 1 + random() % 400; done < end; ++done) {
      const Duration length = random() % 3000 == 0 ? 40ms : Duration(random() % 30'000);
      const StreamId stream = streams[random() % streams.size()];
      random() % 50 == 0 ? program.copy(length, stream)
                         : program.launch(length, stream, done % 3 == 0 ? "gemm" : "relu");
    }
    if (done > launches / 2 && !std::exchange(has_needle, true)) program.launch(5us, streams[0], "needle");
    program.sync();
    program.read_clock(15);
    program.switch_to(helper);
    program.join(0);
    program.launch(3us, streams[1], "fill");
    program.switch_to(0);
    program.sleep(random() % 20 == 0 ? 30ms : 20us);
  }
  return std::move(program).finish();
}

}  // namespace truelap
