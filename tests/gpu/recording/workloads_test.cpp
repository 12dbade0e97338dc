// Real programs on a real GPU.

#include <fstream>
#include <set>

#include "core/analysis/analysis.h"
#include "core/records/cupti_versions.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* workloads = "$SOURCE/tests/gpu/recording/workloads/";

std::vector<Verdict> verdicts_of(const Outcome& run) {
  std::vector<Verdict> verdicts;
  for (const Stopwatch& stopwatch : analysis::analyse(run.capture.runs.at(0)).stopwatches) {
    verdicts.push_back(stopwatch.verdict);
  }
  return verdicts;
}

void expect_whole(const Outcome& run) {
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_TRUE(run.trace().info.complete) << run.err;
  EXPECT_FALSE(run.trace().operations.empty());
  EXPECT_THAT(run.trace().operations.plain().column<&Operation::call>(), testing::Not(Contains(no_id)));
}

TEST_F(OnGpu, MissingSyncIsWrongThenSoundThenSound) {
  const Outcome run = record("-- $BUILD/share/truelap/examples/missing_sync");
  expect_whole(run);
  EXPECT_THAT(verdicts_of(run), ElementsAre(Verdict::wrong, Verdict::sound, Verdict::sound)) << run.err;
}

TEST_F(OnGpu, TheOtherExamplesRecordWithTheirLines) {
  for (const std::string example : {"per_iteration", "unsteady", "cycles", "resolution --quick"}) {
    const Outcome run = record("-- $BUILD/share/truelap/examples/" + example);
    expect_whole(run);
    ASSERT_FALSE(run.trace().elapsed_times.empty()) << example;
    EXPECT_THAT(frames_in(run.trace(), calls_of(run.trace(), ApiKind::event_record).at(0).site, ".cu"),
                testing::Not(IsEmpty()));
  }
}

TEST_F(OnGpu, ThreadsThatLaunchAtOnceKeepTheirOwnKernels) {
  if (shell("command -v nvcc").status != 0) GTEST_SKIP() << "nvcc is not on the path";
  ASSERT_EQ(shell(std::string("nvcc -arch=native -o threads ") + workloads + "launching_threads.cu").status,
            0);
  for (int round = 0; round < 4; ++round) {
    const Outcome run = record("-- ./threads");
    EXPECT_TRUE(run.trace().info.complete) << run.err;
    EXPECT_EQ(run.trace().operations.size(), 80'000);
  }
}

TEST_F(OnGpu, LaunchesOfCodeForAnotherGpuAreSeen) {
  if (shell("command -v nvcc").status != 0) GTEST_SKIP() << "nvcc is not on the path";
  const Outcome built = shell(std::string("source=") + workloads + R"(foreign_code.cu
    other=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | grep -q '^7' && echo 80 || echo 75)
    nvcc -DFOREIGN -gencode arch=compute_$other,code=sm_$other -c $source -o foreign.o &&
      nvcc -arch=native $source foreign.o -o mixed)");
  ASSERT_EQ(built.status, 0) << built.err;
  const auto refused = [&](const std::string& arguments) {
    return std::ranges::count(calls_of(record(arguments).trace(), ApiKind::launch),
                              cuda_result::no_binary_for_gpu, &Call::result);
  };
  EXPECT_EQ(refused("-- ./mixed"), 3);
  EXPECT_GE(refused("-- ./mixed later"), 2);
}

TEST_F(OnGpu, AHeldStreamDoesNotDeadlockAndAFaultIsNoLoss) {
  if (shell("command -v nvcc").status != 0) GTEST_SKIP() << "nvcc is not on the path";
  const Outcome built = shell("nvcc -g -arch=native --default-stream per-thread -o held " +
                              (workloads + std::string("held_stream.cu")));
  ASSERT_EQ(built.status, 0) << built.err;
  const Outcome held = record("-- timeout 20 ./held");
  expect_whole(held);
  EXPECT_EQ(held.trace().operations.size(), 3);
  EXPECT_EQ(held.trace().streams.at(held.trace().operations[0].stream).kind, StreamKind::per_thread);

  if (held.trace().info.cupti_version < records::cupti_12_8)
    return;  // It may not know that nvcc's event readings.
  const Outcome faulted = record("-- timeout 20 ./held fault");
  EXPECT_EQ(faulted.out, "700 700\n");
  EXPECT_EQ(calls_of(faulted.trace(), ApiKind::event_wait).at(0).result, 700);
  EXPECT_THAT(verdicts_of(faulted), ElementsAre(Verdict::wrong)) << faulted.err;
}

struct Workload {
  std::string name;
  std::string module;
};

class PythonWorkload : public OnGpu, public testing::WithParamInterface<Workload> {};

// A workload marks each line that must be in a site with "# site: host" or "# site: event".
TEST_P(PythonWorkload, SitesAreTheScriptsOwnLines) {
  const auto& [name, module] = GetParam();
  if (!has_module(module)) GTEST_SKIP() << module << " is not installed";
  const Outcome run = record("-- python3 " + (workloads + name) + ".py");
  expect_whole(run);
  const Trace& trace = run.trace();
  std::set<std::pair<std::string, std::uint32_t>> seen;
  const auto add = [&, file = name + ".py"](const char* kind, SiteId site) {
    for (const Frame& frame : frames_in(trace, site, file)) seen.emplace(kind, frame.line);
  };
  for (const SiteId site : trace.clock_reads.plain().column<&ClockRead::site>()) add("host", site);
  for (const Call& call : calls_of(trace, ApiKind::event_record)) add("event", call.site);

  std::ifstream script(TRUELAP_SOURCE "/tests/gpu/recording/workloads/" + name + ".py");
  std::uint32_t number = 0;
  int marked = 0;
  for (std::string line; ++number, std::getline(script, line);) {
    const std::size_t mark = line.find("# site: ");
    if (mark == std::string::npos) continue;
    ++marked;
    EXPECT_THAT(seen, Contains(std::pair(line.substr(mark + 8), number)));
  }
  EXPECT_GT(marked, 0);
}

INSTANTIATE_TEST_SUITE_P(OnGpu, PythonWorkload,
                         testing::Values(Workload{"torch_eager", "torch"},
                                         Workload{"torch_training", "torch"},
                                         Workload{"torch_compile", "torch"}, Workload{"torch_graph", "torch"},
                                         Workload{"triton_bench", "triton"}, Workload{"cupy_events", "cupy"},
                                         Workload{"jax_dispatch", "jax"}),
                         [](const auto& test) { return test.param.name; });

class PyTorchOnGpu : public RecordFixture {
  void SetUp() override {
    prepare(Driver::real);
    if (!IsSkipped() && !has_module("torch")) GTEST_SKIP() << "PyTorch is not installed";
  }

 protected:
  void expect_two_ranks(const std::string& launcher, const std::string& argument = "") const {
    const Outcome run = record("-- " + launcher + " " + workloads + "torch_ranks.py " + argument);
    expect_whole(run);
    std::set<int> ranks;
    for (const Operation& kernel : operations_of(run.trace(), WorkKind::kernel)) {
      ranks.insert(run.trace().processes[run.trace().streams[kernel.stream].process].rank.value_or(-1));
    }
    EXPECT_THAT(ranks, ElementsAre(0, 1));
  }
};

TEST_F(PyTorchOnGpu, EventsInsideAGraphGetTheirStamps) {
  const Outcome run = record("--graph-nodes -- python3 " + (workloads + std::string("torch_graph.py")));
  expect_whole(run);
  const Trace& trace = run.trace();
  std::map<EventId, Time> last_stamp;
  for (std::size_t row = 0; row < trace.event_stamps.size(); ++row) {
    last_stamp[trace.event_stamps[row].event] = trace.event_stamps[row].time;
  }
  const ElapsedTime inside = trace.elapsed_times[trace.elapsed_times.size() - 1];
  EXPECT_NEAR(ns(last_stamp.at(inside.stop) - last_stamp.at(inside.start)), inside.milliseconds() * 1e6,
              100e3);
}

TEST_F(PyTorchOnGpu, ForkedWorkers) {
  expect_two_ranks("python3", "fork");
}

TEST_F(PyTorchOnGpu, SpawnedWorkers) {
  expect_two_ranks("python3", "spawn");
}

TEST_F(PyTorchOnGpu, Torchrun) {
  expect_two_ranks("python3 -m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1");
}

TEST_F(PyTorchOnGpu, Mpirun) {
  if (shell("mpirun --version | grep 'Open MPI'").status != 0) GTEST_SKIP() << "Open MPI is not installed";
  expect_two_ranks("mpirun --allow-run-as-root --oversubscribe -n 2 python3");
}

TEST_F(PyTorchOnGpu, ItsOwnProfilerWorksAsWithoutTruelap) {
  const std::string script = "-- python3 " + (workloads + std::string("torch_profiler.py"));
  const Outcome aside = record("--step-aside " + script);
  const Outcome shared = record(script);
  EXPECT_THAT(notice_ids(shared.trace()), ElementsAre("cupti-taken"));
  EXPECT_FALSE(shared.trace().operations.empty());
  const auto [kernels, microseconds] = aside.numbers().at(0);
  EXPECT_EQ(kernels, 5);
  EXPECT_EQ(shared.numbers().at(0).first, 5) << shared.err;
  EXPECT_NEAR(shared.numbers().at(0).second, microseconds, microseconds * 0.5);
}

}  // namespace
}  // namespace truelap
