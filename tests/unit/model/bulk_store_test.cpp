#include "core/model/bulk_store.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <random>

#include "core/model/bulk_list.h"
#include "core/model/parallel.h"
#include "tests/support/scratch_folder.h"

namespace truelap {
namespace {

std::vector<std::byte> some_bytes(std::size_t seed) {
  std::mt19937 random(seed);
  std::vector<std::byte> bytes(1 + random() % 20'000);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
  return bytes;
}

/// Keeps many pieces from several threads, and returns how many of them are on the heap.
std::size_t keep_and_read_back(BulkStore& store) {
  std::vector<BulkStore::Kept> all(200);
  in_parallel(all.size(), {}, [&](std::size_t at, const Progress&) { all[at] = store.keep(some_bytes(at)); });
  store.let_go();
  for (std::size_t at = 0; at < all.size(); ++at) {
    const std::vector<std::byte> bytes = some_bytes(at);
    EXPECT_TRUE(std::equal(bytes.begin(), bytes.end(), all[at].bytes.get())) << at;
  }
  return std::ranges::count(all, true, &BulkStore::Kept::is_on_heap);
}

std::size_t open_files() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

TEST(BulkStore, PastItsAllowanceUsesFilesThatGoWithTheirBytes) {
  const ScratchFolder folder;
  if (space(folder.path()).available < 3e9) GTEST_SKIP() << "the disk is nearly full";
  const std::size_t files = open_files();
  BulkStore store(100'000, folder.path());
  EXPECT_THAT(keep_and_read_back(store), testing::AllOf(testing::Ge(5), testing::Le(40)));
  EXPECT_EQ(store.heap_bytes(), 0);
  EXPECT_EQ(open_files(), files);
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(BulkStore, WithNoFolderKeepsAllOnTheHeap) {
  const ScratchFolder folder;
  BulkStore store(0, folder / "absent");
  EXPECT_EQ(keep_and_read_back(store), 200);
}

TEST(BulkStore, KeepsToTheLimitOnAFilesSize) {
  const ScratchFolder folder;
  const auto keep_under_limit = [&folder] {
    constexpr rlimit small{50'000, 50'000};
    setrlimit(RLIMIT_FSIZE, &small);
    BulkStore store(0, folder.path());
    std::exit(keep_and_read_back(store) > 150 && !testing::Test::HasFailure() ? 0 : 1);
  };
  EXPECT_EXIT(keep_under_limit(), testing::ExitedWithCode(0), "");
}

TEST(BulkList, GivesBackWhatWasAdded) {
  BulkList<std::size_t> list;
  for (std::size_t at = 0; at < 10'000; ++at) {
    list.push_back(7 * at);
    ASSERT_EQ(list.size(), at + 1);
    ASSERT_EQ(list[at], 7 * at);
    ASSERT_EQ(list[at / 2], 7 * (at / 2));
  }
}

}  // namespace
}  // namespace truelap
