#include "core/store/capture_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/resource.h>

#include <csignal>

#include "core/model/error.h"
#include "core/store/atomic_file.h"
#include "core/store/plain_rows.h"
#include "tests/support/scratch_folder.h"
#include "tests/unit/store/full_trace.h"

namespace truelap::store {
namespace {

using testing::HasSubstr;

class CaptureFile : public testing::Test {
 protected:
  void SetUp() override { save_capture({{trace}}, path); }

  void edit(const std::string& sql) const {
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    EXPECT_EQ(sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK)
        << sql << sqlite3_errmsg(database);
    sqlite3_close(database);
  }

  /// Edits the file as if another version had written it, so that its checksums hold.
  void rewrite(const std::string& sql) const {
    edit(sql);
    std::string updates;
    CellChecksum of_contents;
    const Database database = Database::open_untrusted(path);
    for (Statement names =
             database.prepare("SELECT name FROM contents WHERE name != 'contents' ORDER BY name");
         names.step();) {
      const std::string name(names.text(0));
      CellChecksum checksum;
      RowReader reader(database, name, {"run", "text"}, checksum);
      for (const std::string& column : reader.columns()) checksum.add(column);
      std::string row;
      for (std::size_t run = 0; reader.read(run, 1, row);) continue;
      of_contents.add(Cell::Type::text, checksum.value(), name);
      updates += fmt::format("UPDATE contents SET crc32 = {} WHERE name = '{}';", checksum.value(), name);
    }
    edit(updates +
         fmt::format("UPDATE contents SET crc32 = {} WHERE name = 'contents'", of_contents.value()));
  }

  /// The error, or else whether the file still holds `trace`.
  std::string outcome() const {
    try {
      const Capture loaded = load_capture(path);
      return loaded.runs.size() == 1 && *loaded.runs[0] == *trace ? "same" : "different";
    } catch (const Error& error) {
      return error.what();
    }
  }

  std::string outcome_after(const std::string& sql) {
    SetUp();
    edit(sql);
    return outcome();
  }

  ScratchFolder folder;
  std::filesystem::path path = folder / "a?#%20.truelap";
  std::shared_ptr<const Trace> trace = full_trace(300);
};

TEST_F(CaptureFile, KeepsEveryFieldOfEveryRun) {
  const Capture saved{{full_trace(65'537), std::make_shared<Trace>(), full_trace(1), trace}};
  save_capture(saved, path);
  const Capture loaded = load_capture(path);
  ASSERT_EQ(loaded.runs.size(), saved.runs.size());
  for (std::size_t run = 0; run < saved.runs.size(); ++run)
    EXPECT_TRUE(*loaded.runs[run] == *saved.runs[run]);
}

TEST_F(CaptureFile, KeepsWhatFormat1HadNoPlaceFor) {
  Trace later = *full_trace(9);
  later.subtractions.push_back({4, 1, 2});
  later.subtractions.push_back({8, 4, no_id});
  later.samples.push_back({time_at(5), 1, 2, 900us, 1});
  later.source_lines = {{"a.py", 3, "f(x)"}};
  later.works[0].memory = HostMemory::pinned;
  later.info.sought_subtractions = true;
  later.task_switches.push_back({time_at(3), 1, 7});
  later.clock_reads.plain().column<&ClockRead::use>()[5] = ReadUse::seed;
  trace = std::make_shared<Trace>(std::move(later));
  SetUp();
  EXPECT_EQ(outcome(), "same");
}

TEST_F(CaptureFile, KeepsRowsThatCompressToNothing) {
  Trace regular = *full_trace(0);
  for (int row = 0; row < 300'000; ++row) regular.ranges.push_back({time_at(row), time_at(row)});
  trace = std::make_shared<Trace>(std::move(regular));
  SetUp();
  EXPECT_EQ(outcome(), "same");
}

TEST_F(CaptureFile, Version1AlwaysOpens) {
  path = TRUELAP_SOURCE "/tests/unit/store/version-1.truelap";
  EXPECT_EQ(outcome(), "same");
}

TEST_F(CaptureFile, RefusesANewerVersion) {
  EXPECT_THAT(outcome_after("PRAGMA user_version = 3"), HasSubstr("format version 3"));
}

TEST_F(CaptureFile, NoticesEveryEdit) {
  for (const char* sql :
       {"UPDATE works SET registers = 33", "UPDATE names SET text = 'x' WHERE rowid = 1", "DELETE FROM gaps",
        "UPDATE metrics SET value = 0.2", "UPDATE runs SET complete = 1", "UPDATE chunks SET row_count = 299",
        "UPDATE processes SET rank = NULL", "DROP TABLE notices", "DELETE FROM contents",
        "DELETE FROM contents WHERE name = 'gaps'", "ALTER TABLE devices RENAME COLUMN uuid TO serial",
        "UPDATE output SET text = ''", "DELETE FROM runs", "ALTER TABLE devices DROP COLUMN nominal_clock_hz",
        "DELETE FROM chunks WHERE id = 7", "DELETE FROM chunk_data WHERE id = 7",
        "UPDATE chunk_data SET data = (SELECT data FROM chunk_data WHERE id = 14) WHERE id = 13",
        "UPDATE chunk_data SET data = '' WHERE id = 2"}) {
    EXPECT_THAT(outcome_after(sql), HasSubstr("damaged")) << sql;
  }
}

TEST_F(CaptureFile, WhatAnOlderVersionDidNotStoreIsNotRecorded) {
  rewrite(
      "ALTER TABLE devices DROP COLUMN sm_count; DELETE FROM contents WHERE name = 'sources'; "
      "DELETE FROM chunks WHERE table_name = 'conditions' OR column_name = 'event'");
  Trace expected = *trace;
  expected.devices[0].sm_count.reset();
  expected.sources.clear();
  expected.conditions = {};
  std::ranges::fill(expected.calls.plain().column<&Call::event>(), no_id);
  std::ranges::fill(expected.event_stamps.column<&EventStamp::event>(), no_id);
  EXPECT_TRUE(*load_capture(path).runs.at(0) == expected);
}

TEST_F(CaptureFile, FindsColumnsByNameAndNeverDropsANewerVersionsSilently) {
  rewrite(
      "CREATE TABLE other AS SELECT 7 AS colour, name, tid, process, run FROM threads; DROP TABLE threads; "
      "ALTER TABLE other RENAME TO threads");
  const Capture loaded = load_capture(path);
  EXPECT_EQ(loaded.runs.at(0)->threads, trace->threads);
  EXPECT_THAT(loaded.runs[0]->notices.back().message, HasSubstr("threads.colour"));
  EXPECT_THROW(load_for_rewriting(path), Error);
}

TEST_F(CaptureFile, OpensWithAnOptionalTableTakenOut) {
  edit("DROP TABLE output");
  const Capture loaded = load_capture(path);
  EXPECT_TRUE(loaded.runs.at(0)->output.empty());
  EXPECT_EQ(loaded.runs[0]->notices.back().id, "table-removed");
  EXPECT_TRUE(loaded.runs[0]->calls == trace->calls);
}

TEST_F(CaptureFile, RunsNoSqlFromTheFile) {
  const std::string endless =
      "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT 0 FROM n) SELECT i AS run, '' FROM n WHERE i = 1";
  EXPECT_THAT(outcome_after("DROP TABLE names; CREATE VIEW names AS " + endless), HasSubstr("view"));
  EXPECT_THAT(outcome_after("DROP TABLE names; CREATE TABLE names(run, text AS (hex(zeroblob(100000))))"),
              HasSubstr("computed column"));
  EXPECT_THAT(outcome_after("DROP TABLE names; CREATE VIRTUAL TABLE names USING rtree(run, a, b)"),
              HasSubstr("not a stored table"));
}

/// In a child with 1 GiB more to spend and a minute to live. Exits with the number of wrong outcomes.
[[noreturn]] void under_caps(const std::function<int()>& count_wrong) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit memory{pages * getpagesize() + (1U << 30), RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &memory);
  alarm(60);
  _exit(std::min(count_wrong(), 100));
}

TEST_F(CaptureFile, AThousandTruncationsAndCorruptionsNeverChangeANumber) {
  const std::string whole = contents_of(path);
  const auto count_wrong = [&] {
    std::mt19937_64 random(9);
    int wrong = 0;
    for (int round = 0; round < 1000; ++round) {
      std::string bytes = whole;
      // Half the file is the free space of pages, where damage tests nothing.
      std::size_t place = 0;
      do place = random() % bytes.size();
      while (bytes[place] == 0 && random() % 8 != 0);
      const std::size_t length = std::min<std::size_t>(1 + random() % 64, bytes.size() - place);
      switch (round % 4) {
        case 0: bytes.resize(place); break;
        case 1: bytes[place] = static_cast<char>(bytes[place] ^ 1 << random() % 8); break;
        case 2: bytes.replace(place, length, length, round % 8 == 2 ? '\0' : '\xFF'); break;
        default: bytes.replace(place, length, whole, random() % (whole.size() - length), length);
      }
      folder.write(path.filename(), bytes);
      const std::string result = outcome();
      if (result == "same" || (result.starts_with("cannot read") && !result.ends_with("memory"))) continue;
      std::cerr << "round " << round << ", byte " << place << ": " << result << '\n';
      ++wrong;
    }
    return wrong;
  };
  EXPECT_EXIT(under_caps(count_wrong), testing::ExitedWithCode(0), "");
}

TEST_F(CaptureFile, AKillWhileSavingLeavesTheOldFile) {
  const Progress killer([](double fraction) { return fraction < 0.5 || raise(SIGKILL) == 0; });
  EXPECT_EXIT(save_capture({{full_trace(70'000)}}, path, killer), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(outcome(), "same");
  const auto die = [](std::ostream& out) {
    out << "half" << std::flush;
    raise(SIGKILL);
  };
  EXPECT_EXIT(write_file(path, die), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(outcome(), "same");
}

TEST_F(CaptureFile, AFullDiskLeavesTheOldFileAndNoOther) {
  const auto count_wrong = [&] {
    signal(SIGXFSZ, SIG_IGN);
    const rlimit size{20'000, 20'000};
    setrlimit(RLIMIT_FSIZE, &size);
    EXPECT_THROW(save_capture({{full_trace(5000)}}, path), Error);
    EXPECT_THROW(write_file(path, [](std::ostream& out) { out << std::string(30'000, 'x'); }), Error);
    return static_cast<int>(HasFailure());
  };
  EXPECT_EXIT(under_caps(count_wrong), testing::ExitedWithCode(0), "");
  EXPECT_THROW(save_capture({{full_trace(1)}}, path, Progress([](double) { return false; })), Cancelled);
  EXPECT_EQ(outcome(), "same");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(CaptureFile, SavingKeepsLinksAndPermissions) {
  using std::filesystem::perms;
  permissions(path, perms::owner_read | perms::owner_write);
  create_symlink(path, folder / "link");
  trace = full_trace(2);
  save_capture({{trace}}, folder / "link");
  EXPECT_EQ(outcome(), "same");
  EXPECT_EQ(status(path).permissions(), perms::owner_read | perms::owner_write);
}

}  // namespace
}  // namespace truelap::store
