#include <deque>
#include <random>

#include "capture/launch/log_files.h"
#include "capture/launch/log_past.h"
#include "capture/launch/log_trimming.h"
#include "capture/launch/spool_folder.h"
#include "capture/launch/spool_reader.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

struct ReadTail {
  std::shared_ptr<const Trace> trace;
  std::size_t spilled_bytes = 0;
};

ReadTail read_tail(const std::filesystem::path& run, std::int64_t from, launch::PassedLogs* passed) {
  const std::vector<std::filesystem::path> paths = launch::logs_in(run);
  std::deque<launch::LogOnDisk> files;
  std::vector<launch::LogBytes> logs(paths.size());
  std::ranges::transform(paths, logs.begin(),
                         [&](const auto& path) { return files.emplace_back(path).bytes(); });
  if (passed) passed->skip_past(paths, logs, from);
  records::Control control = launch::read_control(run);
  control.from = from;
  launch::ModuleFiles modules(false);
  TraceBuilder builder;
  launch::add_logs(control, logs, modules, builder, {.from = from});
  ReadTail tail{std::move(builder).finish()};
  for (const launch::LogBytes& bytes : logs) tail.spilled_bytes += bytes.spilled.size();
  return tail;
}

using PassedLogs = OnDouble;

TEST_F(PassedLogs, GiveTheSameTailFromEverFewerBytesAlsoWhenTheFilesAreTrimmedMeanwhile) {
  const Outcome whole = record(R"(-- sh -c 'recorded_target launches 20000; cp -r $TRUELAP_SPOOL run')");
  const std::filesystem::path run = folder / "run";
  const std::int64_t zero = launch::read_control(run).zero;
  const Calls& calls = whole.trace().calls;
  const auto stamp_of = [&](std::uint32_t call) { return zero + ns(calls[call].start.time_since_epoch()); };
  const std::size_t all_bytes = read_tail(run, zero, nullptr).spilled_bytes;

  launch::PassedLogs passed;
  std::mt19937 random(3);
  std::size_t bytes = all_bytes;
  for (std::uint32_t call = 1000; call < 19'000; call += 1 + random() % 1500) {
    if (call % 3 == 0 && launch::can_trim_in(folder)) launch::trim_run(run, stamp_of(call - random() % 1000));
    const ReadTail tail = read_tail(run, stamp_of(call), &passed);
    EXPECT_EQ(tail.trace->calls.size(), calls.size() - call);
    EXPECT_TRUE(*tail.trace == *read_tail(run, stamp_of(call), nullptr).trace) << call;
    EXPECT_LE(tail.spilled_bytes, bytes);
    bytes = tail.spilled_bytes;
  }
  // Work ends behind its calls, so most of the operations' log may still be wanted.
  EXPECT_LT(bytes, all_bytes * 2 / 3);
}

}  // namespace
}  // namespace truelap
