#include <cstring>
#include <random>

#include "capture/launch/mapped_bytes.h"
#include "capture/launch/spool_reader.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using DamagedSpool = OnDouble;

std::shared_ptr<const Trace> trace_of_logs(const std::vector<std::string>& logs, bool packs = false) {
  std::vector<launch::LogBytes> views(logs.size());
  std::ranges::transform(logs, views.begin(), launch::LogBytes::of_whole_file);
  launch::ModuleFiles modules(false);
  TraceBuilder builder;
  if (packs) builder.pack_as_it_grows(3);
  launch::add_logs({}, views, modules, builder);
  return std::move(builder).finish();
}

TEST_F(DamagedSpool, AlwaysGivesAValidTraceAndACutOneSaysSo) {
  record(
      R"(-- sh -c 'for s in events streams ranges graphs clocks; do recorded_target $s; done; cp $TRUELAP_SPOOL/*.log .')");
  std::vector<std::string> logs;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != records::log_suffix) continue;
    const launch::MappedBytes file = launch::map_bytes(entry.path());
    records::LogHeader header;
    std::memcpy(&header, file.bytes.data(), sizeof header);
    logs.emplace_back(file.bytes.substr(0, sizeof header + header.written));
  }
  std::sort(logs.begin(), logs.end(), [](const auto& a, const auto& b) { return a.size() < b.size(); });
  ASSERT_TRUE(trace_of_logs(logs)->info.complete);
  ASSERT_EQ(trace_of_logs(logs)->elapsed_times.size(), 4);
  ASSERT_TRUE(trace_of_logs(logs, true)->calls.is_paged());

  std::mt19937 random(7);
  for (int round = 0; round < 1000; ++round) {
    std::vector<std::string> damaged = logs;
    std::string& log = damaged[random() % logs.size()];
    if (round % 4 == 0) {
      log.resize(1 + random() % (log.size() - 1));
      EXPECT_FALSE(trace_of_logs(damaged)->info.complete) << round;
    } else {
      for (int flips = 0; flips < 4; ++flips) log[random() % log.size()] = static_cast<char>(random());
      EXPECT_NO_THROW(trace_of_logs(damaged)) << round;
    }
    if (round % 5 == 0) {
      EXPECT_TRUE(*trace_of_logs(damaged, true) == *trace_of_logs(damaged)) << round;
    }
  }
}

}  // namespace
}  // namespace truelap
