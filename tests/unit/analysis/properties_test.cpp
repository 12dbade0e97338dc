#include <random>

#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

/// Two threads, four streams and every kind of call, under nested, overlapping and cumulative stopwatches.
SyntheticProgram random_program(unsigned seed, int steps, Duration persistent_kernel = {}) {
  std::mt19937 random(seed);
  const auto below = [&random](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  const auto length = [&] { return Duration{below(4) == 0 ? below(300'000) : below(9'000)}; };
  SyntheticProgram program;
  const std::array streams{SyntheticProgram::legacy, program.new_stream(StreamKind::blocking),
                           program.new_stream(StreamKind::non_blocking),
                           program.new_stream(StreamKind::non_blocking)};
  const ThreadId other = program.new_thread();
  const std::array events{program.new_event(), program.new_event(), program.new_event()};
  if (persistent_kernel > 0ns)
    program.launch(persistent_kernel, program.new_stream(StreamKind::non_blocking));
  program.record(events[0], 1);
  for (int step = 0; step < steps; ++step) {
    const StreamId stream = streams[below(4)];
    const unsigned event = 1 + below(2);
    switch (below(24)) {
      case 0: program.copy(length(), stream); break;
      case 1: program.sleep(length()); break;
      case 2: program.call(below(4) == 0 ? ApiKind::module_load : ApiKind::allocate, length()); break;
      case 3: below(2) == 0 && persistent_kernel == 0ns ? program.sync() : program.sync_stream(stream); break;
      case 4: program.record(events[event], static_cast<int>(event + 1), stream); break;
      case 5: program.wait_event(stream, events[event]); break;
      case 6:
        program.sync_event(events[event]);
        program.elapsed(events[below(3)], events[event]);
        break;
      case 7: program.read_clock(static_cast<int>(10 + below(3))); break;
      case 8:
        if (seed % 2 == 0) break;
        program.switch_to(other);
        program.join(0);
        program.launch(length(), stream);
        program.switch_to(0);
        program.join(other);
        break;
      default: program.launch(length(), stream);
    }
  }
  return program;
}

const spans::Overrides& paired_by_hand() {
  static const spans::Overrides options{
      .pair = {{"bench.cu:10", "bench.cu:11"}, {"bench.cu:12", "bench.cu:12"}}};
  return options;
}

Duration union_length(std::vector<Interval> intervals) {
  std::sort(intervals.begin(), intervals.end(), [](Interval a, Interval b) { return a.start < b.start; });
  Duration total{};
  Time end = earliest_time;
  for (const Interval interval : intervals) {
    total += interval.clipped({end, latest_time}).length();
    end = std::max(end, interval.end);
  }
  return total;
}

TEST(Properties, TermsAreDisjointAndSumExactly) {
  std::size_t long_readings = 0;
  for (unsigned seed = 0; seed < 18; ++seed) {
    SyntheticProgram program = random_program(seed, 1200, seed < 12 ? 0ms : (seed - 11) * 6ms);
    if (seed % 2 == 1) program.draft().call_costs.push_back({0, 10, 300ns, 100ns});
    const Analysis analysis = analysed(program, paired_by_hand());
    for (ReadingId id = 0; id < analysis.readings.size(); ++id) {
      SCOPED_TRACE(fmt::format("seed {}, reading {}", seed, id));
      const Reading& reading = analysis.readings[id];
      ASSERT_EQ(reading.ledger.total(), reading.value);
      if (reading.failed) continue;
      long_readings += reading.own.operations() > 256;

      // Segments are cut one by one, while the ledger of a long reading comes from checkpoints.
      const ReadingDetail detail = detail_of(analysis, id);
      Ledger from_segments;
      Time now = reading.window.start;
      for (const Segment& segment : detail.segments) {
        ASSERT_EQ(std::exchange(now, segment.interval.end), segment.interval.start);
        ASSERT_FALSE(segment.interval.empty());
        from_segments[segment.term] += segment.interval.length();
      }
      ASSERT_EQ(now, reading.window.end);
      from_segments[Term::clock] = reading.ledger[Term::clock];
      from_segments.queued_gaps = reading.ledger.queued_gaps;
      ASSERT_TRUE(from_segments == reading.ledger);
      ASSERT_LE(reading.ledger.queued_gaps, reading.ledger[Term::launch]);

      std::vector<Interval> own, kernels_inside;
      for (const OperationId operation : detail.operations) {
        own.push_back(analysis.trace->operations[operation].interval());
        if (is_kernel_time(analysis.trace->work_of(operation).kind))
          kernels_inside.push_back(own.back().clipped(reading.window));
      }
      ASSERT_EQ(own.size(), reading.own.operations());
      ASSERT_EQ(union_length(own), reading.ledger.own() + reading.missed);
      ASSERT_EQ(union_length(kernels_inside), reading.ledger[Term::kernels]);
    }
  }
  EXPECT_GT(long_readings, 50U);
}

TEST(Properties, TheBoundsOfAnEventWindowAreNeverContradicted) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SyntheticProgram program = random_program(seed, 1200);
    const Analysis analysis = analysed(program);
    for (ReadingId id = 0; id < analysis.readings.size(); ++id) {
      const Reading reading = analysis.readings[id];
      if (reading.elapsed != no_id && reading.value > 0ns) {
        ASSERT_EQ(reading.ledger[Term::clock], 0ns) << "seed " << seed;
      }
    }
  }
}

template <class Rows, class Keep>
Rows filtered(const Rows& rows, Keep keep) {
  Rows kept;
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    if (keep(rows[row])) kept.push_back(rows[row]);
  }
  return kept;
}

TEST(Properties, DroppedOperationsMakeAReadingUnknownAndNeverSound) {
  std::size_t turned = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    SyntheticProgram program = random_program(seed * 2, 300);
    const auto whole = std::move(program).finish();
    auto damaged = std::make_shared<Trace>(*whole);
    std::mt19937 random(seed);
    damaged->operations = filtered(whole->operations, [&](const Operation&) { return random() % 40 != 0; });
    const Analysis before = analysis::analyse(whole, paired_by_hand());
    const Analysis after = analysis::analyse(damaged, paired_by_hand());
    ASSERT_EQ(before.readings.size(), after.readings.size());
    for (ReadingId id = 0; id < after.readings.size(); ++id) {
      const Reading &was = before.readings[id], &is = after.readings[id];
      ASSERT_FALSE(is.verdict == Verdict::sound && was.verdict != Verdict::sound)
          << "seed " << seed << ", reading " << id;
      if (is.own.operations() == was.own.operations() || is.failed || is.value < 0ns) continue;
      ASSERT_EQ(is.verdict, Verdict::unknown);
      ASSERT_NE(after.stopwatches[is.stopwatch].verdict, Verdict::sound);
      ++turned;
    }
  }
  EXPECT_GT(turned, 100U);
}

TEST(Properties, AGapTurnsASoundStopwatchUnknown) {
  for (int lost = 0; lost < 5; ++lost) {
    SyntheticProgram program;
    for (int i = 0; i < 5; ++i) {
      if (i == lost)
        program.draft().gaps.push_back({.interval = {program.now(), program.now() + 10us}, .records = 3});
      on_host(program, [&] { launch_and_wait(program, 1ms); });
    }
    EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 unknown"));
  }
}

}  // namespace
}  // namespace truelap
