// Pairs that were seen to be subtracted, whose timers they are, and whose work they time.

#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

using Line = SyntheticProgram::Line;
using Stack = SyntheticProgram::Stack;

Line in_package(const std::string& path, const std::string& function, std::uint32_t line = 100) {
  return {line, function, "/env/lib/python3.12/site-packages/" + path};
}

template <class Body>
void observed(SyntheticProgram& program, const Stack& start, const Stack& stop, Body body) {
  const Duration began = program.read_clock(start);
  body();
  program.subtract(program.read_clock(stop), began, stop);
}

TEST(Observed, PairsBeatWhatTheCallsSuggest) {
  SyntheticProgram program;
  for (int i = 0; i < 5; ++i) {
    observed(program, 9, 11, [&] { program.launch(2ms); });
    program.blocking_copy(10us);
    observed(program, 13, 15, [&] { program.sleep(50us); });
  }
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("9-11 wrong stopped-early"));
  EXPECT_EQ(analysis.stopwatches.at(0).pairing, Pairing::observed);
  EXPECT_EQ(analysis.spans().host_only_timers, 1U);
}

TEST(Observed, APairThatWasNotSeenIsStillInferred) {
  SyntheticProgram program;
  observed(program, 3, 5, [&] { launch_and_wait(program, 1ms); });
  on_host(program, [&] { launch_and_wait(program, 1ms); });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("3-5 sound", "10-20 sound"));
  EXPECT_EQ(analysis.stopwatches.at(1).pairing, Pairing::inferred);
}

TEST(Observed, AChainedTimerKeepsItsFirstRound) {
  SyntheticProgram program("train.py");
  Duration end = program.read_clock(27);
  for (int i = 0; i < 6; ++i) {
    launch_and_wait(program, 3ms);
    const Duration now = program.read_clock(35);
    program.subtract(now, end, 35);
    program.subtract(now, end, 37);  // Once more, for the log.
    end = program.read_clock(36);
  }
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("36-35 sound"));
  EXPECT_EQ(analysis.readings.size(), 6U);
}

TEST(Observed, LapsAndTheirTotalFromOneLineAreTwoStopwatches) {
  SyntheticProgram program;
  std::vector<Duration> marks{program.read_clock(12)};
  for (int i = 0; i < 4; ++i) {
    launch_and_wait(program, 1ms);
    marks.push_back(program.read_clock(12));
  }
  for (int i = 0; i < 4; ++i) program.subtract(marks[i + 1], marks[i], 20);
  program.subtract(marks.back(), marks.front(), 21);
  const Analysis analysis = analysed(program);
  ASSERT_EQ(analysis.stopwatches.size(), 2U);
  EXPECT_EQ(analysis.stopwatches[0].readings.size() + analysis.stopwatches[1].readings.size(), 5U);
  EXPECT_NE(analysis.stopwatches[0].label, analysis.stopwatches[1].label);
}

TEST(Observed, SubtractionsAtSeveralLinesAreOneStopwatch) {
  SyntheticProgram program;
  for (int round = 0; round < 300; ++round) {
    const Duration start = program.read_clock(10);
    launch_and_wait(program, 1ms);
    program.subtract(program.read_clock(13), start, 20 + round % 3);
  }
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-13 sound"));
  EXPECT_EQ(analysis.readings.size(), 300);
}

TEST(Observed, ATotalOnTheSameLineDoesNotHideALapThatDoesNotWait) {
  SyntheticProgram program;
  warm_up(program);
  for (int round = 0; round < 5; ++round) {
    const Duration first = program.read_clock(3);
    launch_and_wait(program, 2ms);
    const Duration second = program.read_clock(5);
    program.launch(6ms);
    const Duration third = program.read_clock(7);
    for (const auto& [stop, start] : {std::pair(second, first), {third, second}, {third, first}})
      program.subtract(stop, start, 8);
    program.sync();
  }
  EXPECT_THAT(
      outline(analysed(program)),
      testing::UnorderedElementsAre("3-5 sound", "3-7 wrong stopped-early", "5-7 wrong stopped-early"));
}

TEST(Observed, StampsThatNobodyWasSeenToSubtractGetNoVerdict) {
  for (const bool sought : {false, true}) {
    SyntheticProgram program;
    program.draft().info.sought_subtractions = sought;
    warm_up(program);
    for (int round = 0; round < 4; ++round) {
      on_host(
          program, [&] { program.launch(3ms); }, ClockKind::settable);
      program.sync();
    }
    EXPECT_THAT(outline(analysed(program)),
                ElementsAre(sought ? "10-20 unknown" : "10-20 wrong stopped-early"));
  }
}

TEST(Observed, ATimeoutInAPollingLoopIsNoStopwatch) {
  SyntheticProgram program;
  warm_up(program);
  const Duration start = program.read_clock(5);
  program.launch(4ms);
  for (int poll = 0; poll < 6; ++poll) {
    program.sleep(500us);
    program.subtract(program.read_clock(7), start, 7);
  }
  program.sync();
  program.subtract(program.read_clock(10), start, 10);
  EXPECT_THAT(outline(analysed(program)), ElementsAre("5-10 sound"));
}

TEST(Observed, ATimeSinceTheStartClaimsALaunchOnceItIsDividedByThem) {
  SyntheticProgram program;
  warm_up(program);
  const Duration start = program.read_clock(2);
  for (int step = 1; step <= 30; ++step) {
    program.launch(3ms);
    program.sleep(step * 137ns);
    if (step % 10 == 0)
      program.print(fmt::format("{:.7f} ms per step\n",
                                milliseconds(program.subtract(program.read_clock(5), start)) / step));
  }
  program.sync();
  EXPECT_EQ(analysed(program).stopwatches.at(0).verdict, Verdict::wrong);
}

TEST(Observed, LaunchWaitAndTotalAreEachWhatTheySay) {
  SyntheticProgram program;
  warm_up(program);
  const Duration first = program.read_clock(3);
  program.launch(6ms);
  const Duration second = program.read_clock(5);
  program.sync();
  const Duration third = program.read_clock(7);
  program.print(fmt::format("launch {:.6f} ms\n", milliseconds(program.subtract(second, first))));
  program.subtract(third, second);
  program.subtract(third, first);
  EXPECT_THAT(outline(analysed(program)), testing::UnorderedElementsAre("3-5 mixed submit-time", "3-7 sound",
                                                                        "5-7 mixed absorbed-backlog"));
}

TEST(Observed, VariantsThatAreNamedInWordsAreJudgedApart) {
  SyntheticProgram program;
  warm_up(program);
  for (const std::string name : {"naive", "fused", "tiled"}) {
    Duration total{};
    for (int round = 0; round < 5; ++round) {
      const Duration start = program.read_clock(6);
      program.launch(name == "tiled" ? 8ms : 3ms);
      program.sleep(round * round * 311ns);
      if (name != "fused") program.sync();
      total += program.subtract(program.read_clock(9), start);
      program.sync();
    }
    program.print(fmt::format("{}: {:.6f} ms\n", name, milliseconds(total) / 5));
  }
  std::vector<std::string> groups;
  const Analysis analysis = analysed(program);
  for (const verdicts::Group& group : analysis.stopwatches.at(0).groups)
    groups.push_back(fmt::format("{} {}", group.label, name_of(group.verdict)));
  EXPECT_THAT(groups, ElementsAre("naive sound", "fused wrong", "tiled sound"));
}

TEST(Owner, ATimingLibrarysCpuColumnIsNotJudged) {
  SyntheticProgram program("bench.py");
  warm_up(program);
  const auto in_library = [](std::uint32_t line) {
    return SyntheticProgram::Stack{{line, "run", "/env/site-packages/benchmark/run.py"}, {4}};
  };
  const Duration wall = program.read_clock(in_library(10)),
                 cpu = program.read_clock(in_library(11), ClockKind::thread_cpu);
  launch_and_wait(program, 5ms);
  program.subtract(program.read_clock(in_library(20)), wall, in_library(20));
  program.subtract(program.read_clock(in_library(21), ClockKind::thread_cpu), cpu, in_library(21));
  const Analysis analysis = analysed(program);
  ASSERT_EQ(analysis.stopwatches.size(), 2);
  EXPECT_EQ(analysis.stopwatches[0].owner, Owner::user);
  EXPECT_EQ(analysis.stopwatches[1].owner, Owner::library);
}

TEST(Observed, AStopInAHostFunctionTimesTheWorkAheadOfIt) {
  SyntheticProgram program;
  const Duration start = program.read_clock(10);
  program.launch(4ms);
  program.call(ApiKind::stream_hold, 2us);
  program.launch(9ms);
  program.switch_to(program.new_thread());
  program.sleep(4020us);
  program.subtract(program.read_clock(Stack{{6, "report"}}), start);
  EXPECT_THAT(outline(analysed(program)), ElementsAre("10-6 sound"));
}

/// Four requests in flight on one thread, each waiting for its own stream alone.
SyntheticProgram requests(bool are_tasks) {
  SyntheticProgram program("serve.py");
  std::vector<std::pair<StreamId, Duration>> open;
  for (TaskId task = 1; task <= 4; ++task) {
    if (are_tasks) program.switch_task(task);
    open.emplace_back(program.new_stream(StreamKind::non_blocking), program.read_clock(11));
    program.launch(task * 5ms, open.back().first);
  }
  for (TaskId task = 1; task <= 4; ++task) {
    if (are_tasks) program.switch_task(task);
    program.sync_stream(open[task - 1].first);
    program.subtract(program.read_clock(19), open[task - 1].second);
  }
  return program;
}

TEST(Tasks, EachTimesItsOwnWork) {
  SyntheticProgram program = requests(true);
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("11-19 sound"));
  EXPECT_EQ(typical(analysis).own.kernels, 1U);
}

TEST(Tasks, ReadingsInFlightWithNoTaskAreNeverWrong) {
  SyntheticProgram program = requests(false);
  const Analysis analysis = analysed(program);
  EXPECT_TRUE(analysis.stopwatches.at(0).is_interleaved);
  EXPECT_NE(analysis.stopwatches.at(0).verdict, Verdict::wrong);
}

TEST(Workers, APoolThatTakesTurnsWorksForItsTimer) {
  for (const bool waits : {true, false}) {
    SyntheticProgram program;
    const std::array workers{program.new_thread(), program.new_thread(), program.new_thread()};
    for (int i = 0; i < 12; ++i) {
      observed(program, 10, 20, [&] {
        program.switch_to(workers[i % 3]);
        program.join(0);
        program.launch(5ms);
        if (waits) program.sync();
        program.switch_to(0);
        program.join(workers[i % 3]);
      });
      program.sync();
    }
    EXPECT_THAT(outline(analysed(program)), ElementsAre(waits ? "10-20 sound" : "10-20 wrong stopped-early"));
  }
}

TEST(Owner, AProgressBarIsTheLibrarys) {
  SyntheticProgram program("train.py");
  const Stack bar{in_package("tqdm/std.py", "__iter__"), {7}};
  observed(program, bar, bar, [&] { program.launch(2ms); });
  const Analysis analysis = analysed(program);
  EXPECT_EQ(analysis.stopwatches.at(0).owner, Owner::library);
  EXPECT_THAT(worst_first(analysis), IsEmpty());
}

TEST(Owner, ALibrarysClockIsTheUsersOnceTheUserSubtractsIt) {
  SyntheticProgram program("train.py");
  const Duration start = program.read_clock(Stack{in_package("kit/util.py", "stamp"), {7}});
  launch_and_wait(program, 2ms);
  program.subtract(program.read_clock(Stack{in_package("kit/util.py", "stamp"), {9}}), start, 9);
  EXPECT_THAT(outline(analysed(program)), ElementsAre("7-9 sound"));
}

TEST(Owner, ATimingLibrarysResultIsTheUsersAndItsWarmUpIsNot) {
  SyntheticProgram program("bench.py");
  for (const std::uint32_t phase : {200, 300}) {
    const auto at = [&](std::uint32_t line) {
      return Stack{
          in_package("kit/runner.py", "run", line), in_package("kit/testing.py", "do_bench", phase), {7}};
    };
    observed(program, at(1), at(3), [&] { launch_and_wait(program, phase * 10us); });
  }
  const Analysis analysis = analysed(program);
  ASSERT_THAT(worst_first(analysis), ElementsAre(1));
  EXPECT_EQ(typical(analysis, 1).own.busy, 3ms);
}

TEST(Owner, AnAutotunersEventsAreTheLibrarysWhateverItCalls) {
  SyntheticProgram program("model.py");
  const auto at = [](const char* method, std::uint32_t line) {
    return Stack{in_package("torch/cuda/streams.py", method),
                 in_package("triton/testing.py", "do_bench", line),
                 in_package("triton/runtime/jit.py", "<lambda>"),
                 {7}};
  };
  const EventId start = program.new_event(), stop = program.new_event();
  program.record(start, at("record", 1));
  program.launch(1ms);
  program.record(stop, at("record", 3));
  program.sync();
  program.elapsed(start, stop);
  program.draft().calls.plain().column<&Call::site>().back() = program.site(at("elapsed_time", 5));
  EXPECT_EQ(analysed(program).stopwatches.at(0).owner, Owner::library);
}

TEST(SetAside, SaysWhatAndWhy) {
  SyntheticProgram program;
  on_host(program, [&] {
    program.launch(2ms);
    program.read_clock(Stack{{4, "on_alarm"}, {0, std::string(signal_handler)}});
    program.read_clock(15);
    program.draft().clock_reads.plain().column<&ClockRead::use>().back() = ReadUse::seed;
    program.sync();
  });
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("10-20 sound"));
  using enum spans::SetAside::Reason;
  EXPECT_THAT(analysis.spans().set_aside,
              ElementsAre(testing::Field(&spans::SetAside::reason, signal_handler),
                          testing::Field(&spans::SetAside::reason, seed)));
}

TEST(LibraryFrames, GoByWhoseCodeItIsAndNotByItsLooks) {
  const auto native = [](const char* function, const char* module, const char* file = "") {
    return Frame{.function = function, .file = file, .module = module};
  };
  for (const Frame& frame :
       {native("std::vector<double, std::allocator<double> > measure<double>(int)", "/w/a.out"),
        native("main", "/w/python_bench"), native("main", "/w/libcudf_bench"),
        native("std::_Function_handler<void (), main::{lambda()#1}>::_M_invoke(int)", "/w/a.out")})
    EXPECT_FALSE(spans::is_library_code(frame)) << frame.function;
  for (const Frame& frame :
       {native("__kmp_api_omp_get_wtime", "/opt/llvm/lib/libomp.so.5"),
        native("_RNvMNtCs1_3std4timeNtB2_7Instant3now", "/w/a", "/rustc/1a/library/std/src/time.rs"),
        native("ijl_hrtime", "/opt/julia/lib/julia/libjulia-internal.so.1")})
    EXPECT_TRUE(spans::is_library_code(frame) && spans::gives_the_time(frame)) << frame.function;
  EXPECT_TRUE(
      spans::times_for_caller(native("benchmark::State::StartKeepRunning()", "/usr/lib/libbenchmark.so.1")));
  EXPECT_FALSE(spans::gives_the_time(
      native("void std::this_thread::sleep_until<std::chrono::steady_clock>(int)", "/w/a")));
}

}  // namespace
}  // namespace truelap
