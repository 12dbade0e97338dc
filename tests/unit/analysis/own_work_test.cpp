// Whose work a reading times, in programs with several streams, GPUs and threads.

#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

void thread_per_round(SyntheticProgram& program, int rounds, bool waits) {
  warm_up(program);
  const StreamId other = program.new_stream(StreamKind::legacy, 1);
  for (int i = 0; i < rounds; ++i) {
    program.read_clock(10);
    const ThreadId worker = program.new_thread("bench");
    program.switch_to(worker);
    program.launch(waits ? 5ms : 20ms, other);
    if (waits) program.sync(1);
    program.switch_to(0);
    if (!waits) launch_and_wait(program, 5ms);
    program.join(worker);
    program.read_clock(15);
    program.sync(1);
  }
}

TEST(OwnWork, EventsPerGpuInThreeLoops) {
  SyntheticProgram program;
  const StreamId s[] = {program.new_stream(StreamKind::non_blocking, 0),
                        program.new_stream(StreamKind::non_blocking, 1)};
  const EventId a[] = {program.new_event(), program.new_event()},
                b[] = {program.new_event(), program.new_event()};
  for (int d : {0, 1}) program.record(a[d], 10, s[d]);
  for (int d : {0, 1}) program.launch(d ? 10ms : 4ms, s[d]);
  for (int d : {0, 1}) program.record(b[d], 14, s[d]);
  for (int d : {0, 1}) {
    program.sync_event(b[d]);
    program.elapsed(a[d], b[d]);
  }
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-14 sound"));
}

TEST(OwnWork, EventsPerStreamForCopyAndCompute) {
  SyntheticProgram program;
  const StreamId c = program.new_stream(StreamKind::non_blocking),
                 k = program.new_stream(StreamKind::non_blocking);
  const EventId c0 = program.new_event(), c1 = program.new_event(), k0 = program.new_event(),
                k1 = program.new_event();
  program.record(c0, 10, c);
  program.record(k0, 11, k);
  program.copy(2ms, c);
  program.launch(10ms, k);
  program.record(c1, 14, c);
  program.record(k1, 15, k);
  program.sync();
  program.elapsed(c0, c1);
  program.elapsed(k0, k1);
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-14 sound", "11-15 sound"));
}

TEST(OwnWork, EventsInAGraphBesideALongBranch) {
  SyntheticProgram program;
  const StreamId s = program.new_stream(StreamKind::non_blocking),
                 t = program.new_stream(StreamKind::non_blocking);
  const EventId a = program.new_event(), b = program.new_event();
  for (const CallId id : {program.record(a, 30, s), program.record(b, 40, s)})
    program.draft().calls.plain().column<&Call::flags>()[id] = call_flag::captured;
  const CallId graph = program.call(ApiKind::graph_launch, 4us);
  const Time at = program.now() + 10us;
  const WorkId work =
      program.builder().work({.kind = WorkKind::kernel, .name = program.builder().name("node")});
  program.draft().operations.push_back({at, at + 10ms, graph, t, work});  // The side branch.
  program.draft().operations.push_back({at, at + 7ms, graph, s, work});
  program.draft().operations.push_back({at + 7200us, at + 8ms, graph, s, work});
  for (const Time time : {at + 7002us, at + 8002us})
    program.draft().event_stamps.push_back({.call = graph, .time = time});
  program.sleep(11ms);
  const CallId id = program.call(ApiKind::event_elapsed, 1us);
  program.draft().elapsed_times.push_back({id, a, b, std::bit_cast<std::uint32_t>(1.0F)});
  EXPECT_THAT(outline(analysed(program)), ElementsAre("30-40 mixed absorbed-backlog"));
}

TEST(OwnWork, AsyncCopyOnTheSameStreamIsLeftRunning) {
  SyntheticProgram program;
  warm_up(program);
  on_host(program, [&] {
    launch_and_wait(program, 3ms);
    program.copy(2800us);
  });
  program.sync();
  EXPECT_THAT(outline(analysed(program)), Contains(HasSubstr("10-20 wrong")));
}

TEST(OwnWork, FixForAWaitOnTheOtherDevice) {
  SyntheticProgram program;
  warm_up(program);
  const StreamId other = program.new_stream(StreamKind::legacy, 1);
  on_host(program, [&] {
    program.launch(5ms, other);
    program.sync(0);
  });
  program.sync(1);
  EXPECT_EQ(fact<std::int64_t>(analysed(program), "work_device"), 1);
}

TEST(OwnWork, SweepWhoseLargestSizesMissWork) {
  SyntheticProgram program;
  warm_up(program);
  for (int i = 0; i < 22; ++i) {  // Large sizes take a library's side stream.
    on_host(program, [&] { i < 20 ? launch_and_wait(program, 2ms) : void(program.launch(200ms)); });
    program.sync();
  }
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-20 wrong stopped-early"));
}

TEST(OwnWork, MissingSyncInAProgramThatAllocatesNothing) {
  SyntheticProgram program;
  program.call(ApiKind::context_setup, 200ms);  // cudaSetDevice
  on_host(program, [&] {
    program.call(ApiKind::module_load, 100us);
    program.launch(50ms);
  });
  program.sync();
  EXPECT_THAT(outline(analysed(program)), Contains(HasSubstr("10-20 wrong")));
}

TEST(Helpers, LoaderThreadIsNotHelpedByAutograd) {
  SyntheticProgram program("train.py");
  warm_up(program);
  const ThreadId autograd = program.new_thread("thread 9 (pt_autograd_0)"),
                 loader = program.new_thread("python");
  const StreamId s = program.new_stream(StreamKind::non_blocking);
  for (int i = 0; i < 20; ++i) {
    program.switch_to(0);
    program.launch(2ms);
    program.switch_to(loader);
    program.join(0);
    program.read_clock({{50, "load"}});
    program.copy(1ms, s);
    program.switch_to(autograd);
    program.join(0);
    program.sleep(200us);
    program.launch(4ms);
    program.switch_to(loader);
    program.sync_stream(s);
    program.read_clock({{53, "load"}});
    program.switch_to(0);
    program.join(autograd);
    program.sync();
  }
  EXPECT_THAT(outline(analysed(program)), ElementsAre("50-53 sound"));
}

TEST(Helpers, MonitorThreadIsNotHelpedByMain) {
  SyntheticProgram program("train.py");
  warm_up(program);
  const ThreadId monitor = program.new_thread("python");
  for (int i = 0; i < 400; ++i) launch_and_wait(program, 20ms);
  program.switch_to(monitor);
  for (int i = 0; i < 70; ++i) {
    program.read_clock({{50, "poll"}});
    program.sleep(100100us);
    program.read_clock({{53, "poll"}});
    program.sleep(10us);
  }
  EXPECT_THAT(outline(analysed(program)), IsEmpty());
}

TEST(Helpers, OneOpenMpTeamNotWaitedFor) {
  SyntheticProgram program;
  warm_up(program);
  const ThreadId worker = program.new_thread("bench");
  const StreamId other = program.new_stream(StreamKind::legacy, 1);
  for (int i = 0; i < 20; ++i) {
    program.switch_to(0);
    program.read_clock(10);
    program.switch_to(worker);
    program.join(0);
    program.launch(20ms, other);
    program.switch_to(0);
    program.launch(5ms);
    program.sync(0);
    program.read_clock(15);
    program.sync(1);
  }
  EXPECT_THAT(outline(analysed(program)), Contains(HasSubstr("10-15 wrong")));
}

TEST(Helpers, TwoTimersRoundOneOpenMpTeam) {
  SyntheticProgram program;
  warm_up(program);
  const ThreadId worker = program.new_thread("bench");
  const StreamId other = program.new_stream(StreamKind::legacy, 1);
  for (int line : {10, 20}) {  // Only thread 0's device is waited for.
    program.switch_to(0);
    program.read_clock(line);
    program.switch_to(worker);
    program.join(0);
    program.launch(20ms, other);
    program.switch_to(0);
    program.launch(5ms);
    program.sync(0);
    program.read_clock(line + 5);
    program.sync(1);
  }
  EXPECT_THAT(outline(analysed(program)), ElementsAre(HasSubstr("10-15 wrong"), HasSubstr("20-25 wrong")));
}

TEST(Helpers, TwoCorrectTimersRoundOnePool) {
  SyntheticProgram program;
  warm_up(program);
  const ThreadId worker = program.new_thread("bench");
  for (int line : {10, 20}) {
    program.switch_to(0);
    program.read_clock(line);
    program.switch_to(worker);
    program.join(0);
    launch_and_wait(program, 20ms);
    program.switch_to(0);
    program.join(worker);
    program.read_clock(line + 5);
  }
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-15 sound", "20-25 sound"));
}

TEST(Helpers, ThreadPerRoundNotWaitedFor) {
  SyntheticProgram program;
  thread_per_round(program, 1000, false);
  EXPECT_THAT(outline(analysed(program)), Contains(HasSubstr("10-15 wrong")));
}

TEST(Helpers, ThreadPerRoundWaitedFor) {
  SyntheticProgram program;
  thread_per_round(program, 200, true);
  EXPECT_THAT(outline(analysed(program)), Contains(HasSubstr("10-15 sound")));
}

}  // namespace
}  // namespace truelap
