#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

TEST(EventReadings, OneThatBeganBeforeTheRecordingIsLeftOut) {
  SyntheticProgram program;
  const EventId start = program.new_event(), stop = program.new_event();
  program.record(start, 30);
  program.draft().calls = {};
  program.draft().gaps.push_back({GapKind::paused, {earliest_time, program.now()}, 0});
  program.record(stop, 40);
  program.sync();
  program.elapsed(start, stop);
  on_events(program, [&] { program.launch(2ms); });
  EXPECT_THAT(outline(analysed(program)), ElementsAre("30-40 sound"));
}

TEST(EventStopwatch, IsPlacedNearTheTruthOnAnIdleAndOnABusyGpu) {
  for (const Duration backlog : {0ms, 5ms}) {
    SyntheticProgram program;
    if (backlog > 0ms) program.launch(backlog);
    const float value = on_events(program, [&] { program.launch(2ms); });
    const Time truth = program.time_of(0);
    const Analysis analysis = analysed(program);
    EXPECT_THAT(outline(analysis), ElementsAre("30-40 sound"));
    const Reading& reading = typical(analysis);
    EXPECT_EQ(analysis.trace->elapsed_times[reading.elapsed].milliseconds(), value);
    EXPECT_EQ(reading.window_basis, Basis::inferred);
    EXPECT_LE(std::chrono::abs(reading.window.start - truth), 2us);
    EXPECT_TRUE(reading.start_bounds.start <= truth && truth <= reading.start_bounds.end);
    EXPECT_EQ(reading.ledger[Term::kernels], 2ms);
  }
}

TEST(WrongStream, FollowsEachKindOfStream) {
  for (const StreamKind kind : {StreamKind::blocking, StreamKind::per_thread, StreamKind::non_blocking}) {
    SyntheticProgram program;
    const StreamId working = program.new_stream(kind);
    on_events(program, [&] { program.launch(2ms, working); });
    EXPECT_THAT(outline(analysed(program)),
                ElementsAre(kind == StreamKind::non_blocking ? "30-40 wrong wrong-stream" : "30-40 sound"));
  }
}

TEST(WrongStream, ACrossStreamWaitOrAHostWaitCoversTheWork) {
  for (const bool by_host : {false, true}) {
    SyntheticProgram program;
    const StreamId working = program.new_stream(StreamKind::non_blocking);
    const EventId done = program.new_event();
    on_events(program, [&] {
      program.launch(2ms, working);
      program.record(done, 35, working);
      by_host ? program.sync_stream(working) : program.wait_event(0, done);
    });
    EXPECT_THAT(outline(analysed(program)), ElementsAre("30-40 sound"));
  }
}

TEST(WrongStream, ASideStreamIsANoteUnlessItHoldsMostOfTheWork) {
  for (const Duration prefetch : {3ms, 9ms}) {
    SyntheticProgram program;
    const StreamId side = program.new_stream(StreamKind::non_blocking);
    on_events(program, [&] {
      program.launch(2ms);
      program.copy(prefetch, side);
    });
    EXPECT_THAT(outline(analysed(program)),
                ElementsAre(prefetch == 3ms ? "30-40 sound (wrong-stream)" : "30-40 wrong wrong-stream"));
  }
}

TEST(NothingRan, OneFailedLaunchMakesASweepWrong) {
  SyntheticProgram program;
  for (int i = 0; i < 30; ++i) {
    on_events(program, [&] { i == 17 ? program.call(ApiKind::launch, 2us, 1) : program.launch(1ms); });
  }
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("30-40 wrong nothing-ran"));
  EXPECT_EQ(first_finding(analysis).readings, 1U);
  EXPECT_EQ(fact(analysis, "reason"), "failed");
  EXPECT_EQ(analysis.stopwatches[0].typical, 17U);
}

TEST(NothingRan, InAStreamCaptureOrAnEmptyGraph) {
  for (const auto& [flag, words] :
       {std::pair{call_flag::captured, "captured"}, std::pair{call_flag::empty, "empty-graph"}}) {
    SyntheticProgram program;
    const std::uint8_t flags = flag;
    on_events(program, [&] {
      // CUPTI gives an empty graph an operation of its own.
      const CallId launch =
          flags == call_flag::empty ? program.launch(800ns) : program.call(ApiKind::launch, 2us);
      program.draft().calls.plain().column<&Call::flags>()[launch] = flags;
    });
    const Analysis analysis = analysed(program);
    EXPECT_THAT(outline(analysis), ElementsAre("30-40 wrong nothing-ran"));
    EXPECT_EQ(fact(analysis, "reason"), words);
  }
}

TEST(InvalidReading, NamesItsCause) {
  for (const std::string cause : {"not-ready", "no-stop", "swapped"}) {
    SyntheticProgram program;
    const EventId start = program.new_event(), stop = program.new_event();
    program.record(start, 30);
    program.launch(2ms);
    if (cause != "no-stop") program.record(stop, 40);
    if (cause != "not-ready") program.sync();
    cause == "swapped" ? program.elapsed(stop, start) : program.elapsed(start, stop);
    const Analysis analysis = analysed(program);
    ASSERT_EQ(analysis.stopwatches.at(0).findings.size(), 1U) << cause;
    EXPECT_EQ(analysis.stopwatches[0].verdict, Verdict::wrong);
    EXPECT_EQ(first_finding(analysis).id, "invalid-reading");
    EXPECT_EQ(fact(analysis, "reason"), cause);
    EXPECT_EQ(typical(analysis).ledger.total(), typical(analysis).value);
  }
}

TEST(InvalidReading, PollingUntilTheTimeIsReadyIsOneGoodReading) {
  SyntheticProgram program;
  const EventId start = program.new_event(), stop = program.new_event();
  program.record(start, 30);
  program.launch(1ms);
  program.record(stop, 40);
  while (program.elapsed(start, stop) == 0) program.sleep(100us);
  program.elapsed(start, stop);
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("30-40 sound"));
  EXPECT_EQ(analysis.readings.size(), 1U);
}

TEST(Resolution, SaysHowManyShortLaunchesToBatch) {
  SyntheticProgram program;
  on_events(program, [&] { program.launch(2us); });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("30-40 sound (resolution)"));
  EXPECT_EQ(fact<std::int64_t>(analysis, "repeats"), 311);
}

TEST(FloatPrecision, GivesTheStepAndTheExactExtent) {
  SyntheticProgram program;
  on_events(program, [&] { program.launch(20s + 123ns); });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("30-40 sound (float-precision)"));
  EXPECT_EQ(first_finding(analysis).size, 1953ns);
  EXPECT_EQ(fact<Duration>(analysis, "extent"), 20s + 123ns);
}

TEST(EventsInAGraph, TimeTheNodesBetweenTheirStampsAndAreUnknownWithout) {
  for (const bool has_stamps : {true, false}) {
    SyntheticProgram program;
    Trace& trace = program.draft();
    for (const EventId event : {program.new_event(), program.new_event()}) {
      const CallId record = program.call(ApiKind::event_record, 1us, 0, call_flag::captured);
      trace.calls.plain().column<&Call::event>()[record] = event;
    }
    const CallId launch = program.call(ApiKind::graph_launch, 5us);
    const Time zero = program.now();
    for (const Interval node :
         {Interval{zero, zero + 1ms}, {zero + 1004us, zero + 3004us}, {zero + 3008us, zero + 7ms}}) {
      trace.operations.push_back({node.start, node.end, launch, 0,
                                  program.builder().work({.name = program.builder().name("node")})});
      if (has_stamps && node.end < zero + 7ms) trace.event_stamps.push_back({launch, no_id, node.end + 2us});
    }
    program.sleep(8ms);
    trace.elapsed_times.push_back(
        {program.call(ApiKind::event_elapsed, 1us), 0, 1, std::bit_cast<std::uint32_t>(2.005F)});
    const Analysis analysis = analysed(program);
    EXPECT_THAT(outline(analysis), ElementsAre(has_stamps ? "0-0 sound" : "0-0 unknown"));
    EXPECT_EQ(typical(analysis).own.kernel_sum, has_stamps ? 2ms : 0ms);
  }
}

TEST(EventsInAGraph, RoundEqualKernelsNeedTheirStampsNamed) {
  for (const bool are_named : {true, false}) {
    SyntheticProgram program;
    Trace& trace = program.draft();
    for (EventId event = 0; event < 3; ++event) {
      const CallId record = program.call(ApiKind::event_record, 1us, 0, call_flag::captured);
      trace.calls.plain().column<&Call::event>()[record] = event;
    }
    const CallId launch = program.call(ApiKind::graph_launch, 5us);
    const WorkId work = program.builder().work({.name = program.builder().name("node")});
    for (EventId event = 0; event < 3; ++event) {
      const Time stamp = program.now() + event * 1004us;
      trace.event_stamps.push_back({launch, are_named ? event : no_id, stamp});
      trace.operations.push_back({stamp + 2us, stamp + 1002us, launch, 0, work});
    }
    program.sleep(4ms);
    trace.elapsed_times.push_back(
        {program.call(ApiKind::event_elapsed, 1us), 1, 2, std::bit_cast<std::uint32_t>(1.004F)});
    EXPECT_THAT(outline(analysed(program)), ElementsAre(are_named ? "0-0 sound" : "0-0 unknown"));
  }
}

TEST(Partners, AreTheTwoKindsRoundTheSameWork) {
  SyntheticProgram program;
  for (int i = 0; i < 9; ++i) on_host(program, [&] { on_events(program, [&] { program.launch(1ms); }); });
  const Analysis analysis = analysed(program);
  ASSERT_THAT(outline(analysis), ElementsAre("10-20 sound", "30-40 sound"));
  EXPECT_EQ(partner_of(analysis, analysis.stopwatches[0].readings[2]), analysis.stopwatches[1].readings[2]);
  EXPECT_EQ(partner_of(analysis, analysis.stopwatches[1].readings[8]), analysis.stopwatches[0].readings[8]);
}

TEST(ImportedEvents, AreJudgedOnlyIfTheHostWaitsForTheSecond) {
  for (const bool waits : {true, false}) {
    SyntheticProgram program;
    program.draft().info.kind = RunKind::imported;
    const EventId start = program.new_event();
    const EventId stop = program.new_event();
    program.record(start, 1);
    program.launch(1ms);
    program.record(stop, 2);
    if (waits) program.sync_event(stop);
    EXPECT_EQ(analysed(program).stopwatches.at(0).verdict, waits ? Verdict::sound : Verdict::unknown);
  }
}

TEST(ImportedRange, ThatEndsBeforeItsWorkIsInferredAndNeverWrong) {
  SyntheticProgram program;
  program.draft().info.kind = RunKind::imported;
  for (const char* name : {"step#1", "step#2"}) {
    const Time start = program.now();
    program.launch(1ms);
    program.draft().ranges.push_back({start, program.now(), 0, program.builder().name(name)});
    program.sync();
  }
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("0-0 mixed stopped-early"));
  EXPECT_EQ(analysis.stopwatches[0].place, "step");
  EXPECT_EQ(first_finding(analysis).basis, Basis::inferred);
}

}  // namespace
}  // namespace truelap
