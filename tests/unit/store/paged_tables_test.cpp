#include <gmock/gmock.h>
#include <sqlite3.h>

#include <fstream>

#include "core/model/error.h"
#include "core/model/outline.h"
#include "core/store/capture_file.h"
#include "tests/support/large_traces.h"
#include "tests/support/scratch_folder.h"

namespace truelap::store {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class LargeCapture : public testing::Test {
 protected:
  LargeCapture() { save_capture({{trace}}, path); }

  void edit(const char* sql) const {
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    EXPECT_EQ(sqlite3_exec(database, sql, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }

  void expect_same_rows(const Trace& loaded) const {
    ASSERT_EQ(loaded.calls.size(), trace->calls.size());
    ASSERT_EQ(loaded.operations.size(), trace->operations.size());
    for (std::uint32_t first = 0; first < trace->operations.size(); first += 65'530) {
      const std::uint32_t end = std::min(first + 200, trace->operations.size());
      EXPECT_TRUE(loaded.calls.slice(first, end) == trace->calls.slice(first, end)) << first;
      EXPECT_TRUE(loaded.operations.slice(first, end) == trace->operations.slice(first, end)) << first;
    }
  }

  ScratchFolder folder;
  std::filesystem::path path = folder / "large.truelap";
  std::shared_ptr<const Trace> trace = bursty_run(least_paged_rows);
};

TEST_F(LargeCapture, OpensWithNoPageInMemoryAndCanBeWrittenOverItself) {
  const std::size_t before = page_bytes();
  Capture capture = load_for_rewriting(path);
  ASSERT_TRUE(capture.runs[0]->operations.is_paged() && capture.runs[0]->calls.is_paged());
  EXPECT_EQ(extent(*capture.runs[0]), extent(*trace));
  EXPECT_EQ(page_bytes(), before);

  capture.runs.push_back(bursty_run(100));
  save_capture(capture, path);
  const Capture longer = load_capture(path);
  expect_same_rows(*capture.runs[0]);
  expect_same_rows(*longer.runs.at(0));
  EXPECT_TRUE(*longer.runs.at(1) == *capture.runs[1]);
  EXPECT_GT(page_bytes(), before);
}

TEST_F(LargeCapture, ADamagedPageIsAnErrorWhenItIsReadAndNeverOtherRows) {
  edit(
      "UPDATE chunk_data SET data = (SELECT data FROM chunk_data WHERE id = 1) WHERE id = "
      "(SELECT id FROM chunks WHERE table_name = 'operations' AND column_name = 'work' AND first_row = "
      "131072)");
  const Capture capture = load_capture(path);
  const Operations& operations = capture.runs[0]->operations;
  EXPECT_EQ(operations[131'071].start, trace->operations[131'071].start);
  const auto is_damaged = ThrowsMessage<Error>(HasSubstr("large.truelap: it is damaged"));
  EXPECT_THAT([&] { return operations[131'072].start; }, is_damaged);
  EXPECT_THAT([&] { read_pages(capture, RoomForPages(), {}); }, is_damaged);
}

TEST_F(LargeCapture, OneThatIsCopiedOverWhileOpenIsAnError) {
  const Capture capture = load_capture(path);
  save_capture({{bursty_run(least_paged_rows, 2)}}, folder / "other");
  std::ofstream(path, std::ios::binary) << std::ifstream(folder / "other", std::ios::binary).rdbuf();
  EXPECT_THAT([&] { return capture.runs[0]->calls[500'000].start; },
              ThrowsMessage<Error>(HasSubstr("open it again")));
}

TEST(LongCapture, ItsSamplesAndClockReadsStayInTheFile) {
  const ScratchFolder folder;
  const auto trace = std::make_shared<Trace>(*sampled_run(least_paged_rows));
  trace->clocks.push_back({"time"});
  for (std::uint32_t row = 0; row < least_paged_rows; ++row)
    trace->clock_reads.push_back({trace->samples[row].time, row % 2 == 0 ? 500'000h : Duration(row)});
  save_capture({{trace}}, folder / "long");
  const std::size_t before = page_bytes();
  const auto loaded = load_capture(folder / "long").runs.at(0);
  EXPECT_TRUE(loaded->samples.is_paged() && loaded->clock_reads.is_paged());
  EXPECT_EQ(extent(*loaded), extent(*trace));
  EXPECT_EQ(page_bytes(), before);
  save_capture({{loaded}}, folder / "again");
  EXPECT_TRUE(*load_capture(folder / "again").runs.at(0) == *trace);
}

TEST(Outline, OneThatDoesNotFitItsRowsIsRefused) {
  const auto trace = in_pages(*bursty_run(3000), 8);
  const StrokeKeys keys = keys_of(*trace, trace->operations);
  const Outline right = outline_of(trace->operations, keys, 8);
  validate(right, keys, trace->operations.pages());
  const std::vector<void (*)(Cluster&)> faults{
      [](Cluster& one) { one.first = 0; },           [](Cluster& one) { one.first = no_id; },
      [](Cluster& one) { one.owner = 6; },           [](Cluster& one) { one.what = no_id; },
      [](Cluster& one) { one.track = most_tracks; }, [](Cluster& one) { one.busy = 1h; },
      [](Cluster& one) { one.end = Time::max(); },   [](Cluster& one) { one.end = one.start - 1ns; }};
  for (const auto& fault : faults) {
    Outline wrong = right;
    Cluster last = wrong.clusters[wrong.clusters.size() - 1];
    fault(last);
    wrong.clusters.set(wrong.clusters.size() - 1, last);
    EXPECT_THROW(validate(wrong, keys, trace->operations.pages()), Error) << &fault - faults.data();
  }
}

}  // namespace
}  // namespace truelap::store
