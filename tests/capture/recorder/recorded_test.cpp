// What a capture holds. Each test runs on the double, and again on a real GPU where there is one.

#include <csignal>
#include <set>

#include "core/records/cupti_versions.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using testing::UnorderedElementsAre;

class Recorded : public RecordFixture, public testing::WithParamInterface<Driver> {
  void SetUp() override { prepare(GetParam()); }

 protected:
  /// Records a run that must have no blemish.
  Outcome clean(const std::string& arguments) const {
    Outcome run = record(arguments);
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_TRUE(run.trace().info.complete) << run.err;
    const bool has_range = arguments.starts_with("--capture-range");
    EXPECT_THAT(notice_ids(run.trace()), testing::Each(has_range ? "traced-throughout" : "")) << run.err;
    return run;
  }
};

INSTANTIATE_TEST_SUITE_P(On, Recorded, testing::Values(Driver::test_double, Driver::real),
                         [](const auto& test) { return test.param == Driver::real ? "Gpu" : "Double"; });

std::size_t kernel_count(const Trace& trace) {
  return operations_of(trace, WorkKind::kernel).size();
}

TEST_P(Recorded, EventReadingsAreKeptBitForBit) {
  for (const std::string mode : {"", "--readings-only"}) {
    const Outcome run = clean(mode + " -- recorded_target events");
    const Trace& trace = run.trace();
    ASSERT_EQ(trace.elapsed_times.size(), 4);
    std::set<EventId> events;
    for (std::size_t index = 0; index < 4; ++index) {
      const ElapsedTime reading = trace.elapsed_times[index];
      EXPECT_EQ(reading.bits, run.numbers().at(index).second);
      EXPECT_EQ(reading.start, calls_of(trace, ApiKind::event_record).at(2 * index).event);
      EXPECT_EQ(reading.stop, calls_of(trace, ApiKind::event_wait).at(index).event);
      events.insert({reading.start, reading.stop});
    }
    EXPECT_THAT(events, SizeIs(8)) << "a reused handle is a new event";
    EXPECT_EQ(trace.operations.size(), mode.empty() ? 5 : 0);
    EXPECT_EQ(trace.info.kind, mode.empty() ? RunKind::traced : RunKind::readings_only);
  }
}

TEST_P(Recorded, KernelsHaveTheirKnownLengthsBetweenTheirLaunchAndWait) {
  const Outcome run = clean("-- recorded_target events");
  const Trace& trace = run.trace();
  ASSERT_EQ(trace.operations.size(), 5);
  for (std::size_t index = 0; index < 4; ++index) {
    const Operation kernel = trace.operations[index + 1];
    const auto wanted = static_cast<double>(run.numbers().at(index).first);
    EXPECT_NEAR(ns(kernel.interval().length()), wanted, 1000 + wanted / 1000);
    EXPECT_GT(ns(kernel.start), ns(trace.calls[kernel.call].start));
    EXPECT_LT(ns(kernel.end), ns(calls_of(trace, ApiKind::event_wait).at(index).end));
    EXPECT_EQ(trace.names[trace.works[kernel.work].name], "spin");
  }
  EXPECT_THAT(trace.devices.at(0).uuid,
              testing::MatchesRegex("GPU-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"));
  EXPECT_THAT(calls_of(trace, ApiKind::module_load), SizeIs(1));
  EXPECT_THAT(calls_of(trace, ApiKind::context_setup), testing::Not(IsEmpty()));
}

TEST_P(Recorded, FailedCallsKeepTheirResultsAndSites) {
  const Outcome run = clean("-- recorded_target failures");
  const Trace& trace = run.trace();
  const std::vector<Call> failed{calls_of(trace, ApiKind::event_elapsed).at(0),
                                 calls_of(trace, ApiKind::event_elapsed).at(1),
                                 calls_of(trace, ApiKind::launch).at(1)};
  for (std::size_t index = 0; index < failed.size(); ++index) {
    EXPECT_NE(failed[index].result, 0);
    EXPECT_EQ(failed[index].result, run.numbers().at(index).first);
    EXPECT_THAT(frames_in(trace, failed[index].site, "scenarios.cpp").at(0).function,
                testing::HasSubstr("failures"));
  }
  EXPECT_EQ(calls_of(trace, ApiKind::event_record).front().flags, 0);
  EXPECT_EQ(calls_of(trace, ApiKind::event_record).back().flags, call_flag::timing_disabled);
}

TEST_P(Recorded, EveryClockReadHasItsValueAndLineAndNoneIsTheDrivers) {
  const Outcome run = clean("-- recorded_target clocks");
  const Trace& trace = run.trace();
  const auto printed = run.numbers();
  ASSERT_EQ(trace.clock_reads.size(), printed.size() + 1);
  for (std::size_t index = 0; index < printed.size(); ++index) {
    const ClockRead read = trace.clock_reads[index];
    EXPECT_EQ(ns(read.value), printed[index].second);
    const std::vector<Frame> frames = frames_in(trace, read.site, "scenarios.cpp");
    const auto caller = std::find_if(frames.begin(), frames.end(), [](const Frame& frame) {
      return frame.function.find("clocks") != std::string::npos;
    });
    ASSERT_NE(caller, frames.end());
    EXPECT_EQ(caller->line, printed[index].first);
  }
  EXPECT_THAT(trace.clocks, SizeIs(7));
  EXPECT_THAT(trace.frames, Contains(testing::Field(&Frame::function, testing::HasSubstr("read_inlined"))));
}

TEST_P(Recorded, CallsAndOperationsAgreeOnStreamsOfEveryKind) {
  const Outcome run = clean("-- recorded_target streams");
  const Trace& trace = run.trace();
  std::vector<StreamKind> kinds;
  for (const Call& launch : calls_of(trace, ApiKind::launch))
    kinds.push_back(trace.streams.at(launch.stream).kind);
  EXPECT_THAT(kinds, ElementsAre(StreamKind::legacy, StreamKind::blocking, StreamKind::non_blocking,
                                 StreamKind::per_thread));
  ASSERT_EQ(trace.operations.size(), 6);
  for (OperationId id = 0; id < 6; ++id) {
    EXPECT_EQ(trace.operations[id].stream, trace.calls[trace.operations[id].call].stream);
  }
  const Work& copy = trace.works[operations_of(trace, WorkKind::copy).at(0).work];
  EXPECT_EQ(trace.names[copy.name], "Copy DtoH");
  EXPECT_EQ(copy.bytes, 512);
  EXPECT_EQ(calls_of(trace, ApiKind::copy).at(1).flags, call_flag::empty);
  EXPECT_EQ(calls_of(trace, ApiKind::stream_wait_event).at(0).event,
            calls_of(trace, ApiKind::event_record).at(0).event);
  EXPECT_EQ(calls_of(trace, ApiKind::stream_wait).at(0).stream,
            calls_of(trace, ApiKind::memset).at(0).stream);
  EXPECT_EQ(calls_of(trace, ApiKind::device_wait).at(0).stream,
            calls_of(trace, ApiKind::launch).at(0).stream);
  EXPECT_THAT(calls_of(trace, ApiKind::allocate), SizeIs(1));
  EXPECT_THAT(calls_of(trace, ApiKind::free), SizeIs(1));
}

TEST_P(Recorded, GraphsAreWholeUnlessTheirNodesAreAskedFor) {
  const Outcome whole = clean("-- recorded_target graphs");
  const bool can_be_whole = whole.trace().info.cupti_version >= records::cupti_12_6;
  // The real CUPTI reports the launch of the empty graph as well.
  const std::size_t launches = GetParam() == Driver::real ? 3 : 2;
  EXPECT_THAT(operations_of(whole.trace(), WorkKind::graph), SizeIs(can_be_whole ? launches : 0));
  EXPECT_EQ(kernel_count(whole.trace()), can_be_whole ? 0 : 6);
  EXPECT_THAT(calls_of(whole.trace(), ApiKind::launch),
              testing::AllOf(SizeIs(3), testing::Each(testing::Field(&Call::flags, call_flag::captured))));
  EXPECT_EQ(calls_of(whole.trace(), ApiKind::graph_launch).at(2).flags, call_flag::empty);

  const Outcome split = clean("--graph-nodes -- recorded_target graphs");
  EXPECT_EQ(kernel_count(split.trace()), 6);
  EXPECT_EQ(split.trace().kind_of_call(split.trace().operations[5].call), ApiKind::graph_launch);
}

TEST_P(Recorded, ThreadsKeepTheirOwnWork) {
  const Outcome run = clean("-- recorded_target threads");
  const Trace& trace = run.trace();
  std::map<std::pair<ThreadId, StreamId>, int> kernels;
  for (const Operation& kernel : operations_of(trace, WorkKind::kernel)) {
    ++kernels[{trace.calls[kernel.call].thread, kernel.stream}];
  }
  EXPECT_THAT(kernels, testing::AllOf(SizeIs(4), testing::Each(testing::Pair(testing::_, 3000))));
  EXPECT_EQ(trace.clock_reads.size(), 12'000);
  EXPECT_EQ(trace.threads[kernels.begin()->first.first].name, "worker");
}

TEST_P(Recorded, ChildrenAreFollowedThroughShellForkAndExec) {
  const Outcome run = clean("-- sh -c 'date; recorded_target children; true'");
  const Trace& trace = run.trace();
  std::map<int, int> kernels_by_rank;
  for (const Operation& kernel : operations_of(trace, WorkKind::kernel)) {
    ++kernels_by_rank[trace.processes[trace.streams[kernel.stream].process].rank.value_or(-1)];
  }
  EXPECT_THAT(kernels_by_rank, ElementsAre(std::pair(0, 3), std::pair(1, 5)));
  EXPECT_THAT(trace.processes, SizeIs(2));
  EXPECT_THAT(trace.devices, SizeIs(1));
}

TEST_P(Recorded, NvtxRangesNestAndCrossThreads) {
  const Outcome run = clean("-- recorded_target ranges");
  const Trace& trace = run.trace();
  std::vector<std::pair<std::string, int>> launches_inside;
  for (std::size_t row = 0; row < trace.ranges.size(); ++row) {
    auto& [name, count] = launches_inside.emplace_back(trace.names[trace.ranges[row].name], 0);
    for (const Call& launch : calls_of(trace, ApiKind::launch)) {
      count += trace.ranges[row].interval().overlaps(launch.interval());
    }
  }
  using testing::Pair;
  EXPECT_THAT(launches_inside, ElementsAre(Pair("outer", 10), Pair("stép", 3), Pair("stép", 3),
                                           Pair("mark", 0), Pair("handed over", 0)));
}

TEST_P(Recorded, CaptureRangesKeepOnlyWhatIsInside) {
  const Outcome profiler = clean("--capture-range cudaProfilerApi -- recorded_target ranges");
  EXPECT_EQ(kernel_count(profiler.trace()), 10);
  EXPECT_THAT(profiler.trace().gaps, SizeIs(2));
  const Outcome steps = clean("--capture-range nvtx:stép -- recorded_target ranges");
  EXPECT_EQ(kernel_count(steps.trace()), 6);
  EXPECT_THAT(steps.trace().gaps,
              testing::AllOf(SizeIs(3), testing::Each(testing::Field(&Gap::kind, GapKind::paused))));
  EXPECT_THAT(notice_ids(record("--capture-range nvtx:none -- recorded_target ranges").trace()),
              ElementsAre("nothing-in-range"));
}

TEST_P(Recorded, DelayAndDurationKeepOnlyTheirStretch) {
  const Outcome run =
      clean(GetParam() == Driver::real ? "--delay 2 --duration 300ms -- recorded_target steady 3000"
                                       : "--delay 0.3 --duration 300ms -- recorded_target steady 900");
  const Trace& trace = run.trace();
  ASSERT_THAT(trace.gaps, SizeIs(2));
  const Interval kept{trace.gaps[0].interval.end, trace.gaps[1].interval.start};
  EXPECT_EQ(kept.length(), 300ms);
  const std::vector<Call> launches = calls_of(trace, ApiKind::launch);
  ASSERT_THAT(launches, testing::Not(IsEmpty()));
  EXPECT_TRUE(kept.overlaps(launches.front().interval()));
  EXPECT_LE(launches.size(), 15);
  EXPECT_LE(kernel_count(trace), launches.size() + 1);
}

TEST_P(Recorded, APollingLoopIsCountedNotKept) {
  const Outcome run = clean("-- recorded_target polling");
  const Trace& trace = run.trace();
  const auto [reads, last_value] = run.numbers().at(0);
  ASSERT_EQ(trace.clock_reads.size(), 16);
  std::int64_t counted = 0;
  for (std::size_t row = 0; row < 16; ++row) counted += 1 + trace.clock_reads[row].skipped;
  EXPECT_EQ(counted, reads);
  EXPECT_EQ(ns(trace.clock_reads[15].value), last_value);
  const std::vector<Call> queries = calls_of(trace, ApiKind::event_query);
  EXPECT_THAT(queries, SizeIs(9));
  EXPECT_EQ(queries.back().result, 0);
}

TEST_P(Recorded, ACleanExitLosesNothingEvenWithoutAWait) {
  for (const std::string way : {"return", "_exit", "quick_exit"}) {
    const Outcome run = record("-- recorded_target ending " + way);
    EXPECT_EQ(run.status, way == "return" ? 0 : 3);
    EXPECT_EQ(kernel_count(run.trace()), 10) << way;
    EXPECT_TRUE(run.trace().info.complete) << way;
  }
}

TEST_P(Recorded, ACrashOrKillKeepsFinishedWorkAndSaysSo) {
  for (const int signal : {SIGSEGV, SIGABRT, SIGKILL}) {
    const Outcome run = record("-- recorded_target ending " + std::to_string(signal));
    EXPECT_EQ(run.status, 128 + signal);
    EXPECT_EQ(run.trace().info.signal, signal);
    EXPECT_FALSE(run.trace().info.complete);
    EXPECT_EQ(kernel_count(run.trace()), 10);
    EXPECT_THAT(notice_ids(run.trace()),
                ElementsAre(signal == SIGKILL ? "target-stopped" : "target-crashed"));
  }
}

TEST_P(Recorded, AKillWithAFullQueueKeepsTheWorkThatHadFinished) {
  const Outcome run = record("-- recorded_target saturated 990");
  const Trace& trace = run.trace();
  const std::vector<Operation> kernels = operations_of(trace, WorkKind::kernel);
  ASSERT_GT(kernels.size(), 50);
  RecordProperty("lost_ms", std::to_string((trace.clock_reads[0].time - kernels.back().end) / 1ms));
  EXPECT_EQ(kernels.size() + lost_records(trace), 401);
  EXPECT_NEAR(ns(kernels.back().interval().length()), 5e6, 1e4);
  EXPECT_THAT(notice_ids(trace), UnorderedElementsAre("target-stopped", "work-missing"));
}

TEST_P(Recorded, AProgramThatWantsCuptiGetsIt) {
  for (const std::string use : {"subscribe", "finalize"}) {
    const Outcome run = record("-- recorded_target own_cupti " + use);
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.out, "0 0\n");
    EXPECT_EQ(kernel_count(run.trace()), 4);
    EXPECT_FALSE(run.trace().info.complete);
    EXPECT_THAT(notice_ids(run.trace()), ElementsAre("cupti-taken"));
  }
  const Outcome aside = record("--step-aside -- recorded_target own_cupti subscribe");
  EXPECT_EQ(aside.out, "0 0\n");
  EXPECT_THAT(notice_ids(aside.trace()), ElementsAre("stepped-aside"));
}

}  // namespace
}  // namespace truelap
