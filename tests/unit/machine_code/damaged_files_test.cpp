#include <elf.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "tests/unit/machine_code/recorded_run.h"

namespace truelap::machine_code {
namespace {

class DamagedFile : public testing::Test {
 protected:
  void SetUp() override {
    std::ostringstream whole;
    whole << std::ifstream(process.modules[0], std::ios::binary).rdbuf();
    original = whole.str();
    process.modules[0] = testing::TempDir() + "truelap_damaged_" + std::to_string(getpid());
  }
  void TearDown() override { std::filesystem::remove(process.modules[0]); }

  std::string pairs_with(const std::string& bytes) {
    std::ofstream(process.modules[0], std::ios::binary) << bytes;
    return pairs_of(process);
  }

  Process process = recorded_run("O2", "virtual_calls");
  std::string original;
};

TEST_F(DamagedFile, GivesNothingIfItIsMissingOrAPipe) {
  EXPECT_EQ(pairs_of(process), "");
  ASSERT_EQ(mkfifo(process.modules[0].c_str(), 0600), 0);
  EXPECT_EQ(pairs_of(process), "");
}

TEST_F(DamagedFile, GivesNothingIfItIsCutShort) {
  for (const std::size_t size : {0, 3, 64, 200, 5000})
    EXPECT_EQ(pairs_with(original.substr(0, size)), "") << size;
}

TEST_F(DamagedFile, GivesNothingForAnotherInstructionSet) {
  EXPECT_EQ(pairs_with(original).empty(), !programs_are_followed);
  original[offsetof(Elf64_Ehdr, e_machine)] = static_cast<char>(EM_PPC64);
  EXPECT_EQ(pairs_with(original), "");
}

TEST_F(DamagedFile, SurvivesRandomBytes) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string bytes = original;
    const std::size_t reach = round % 2 ? bytes.size() : 1024;
    for (std::size_t change = 0; change < reach / 200; ++change)
      bytes[random() % reach] = static_cast<char>(random());
    pairs_with(bytes);
  }
}

TEST_F(DamagedFile, SurvivesRecordsThatDoNotFitIt) {
  std::mt19937 random(1);
  const Process sound = process;
  for (int round = 0; round < 100; ++round) {
    process = sound;
    std::ranges::shuffle(process.reads, random);
    Stack& stack = process.readers[random() % process.readers.size()].stack;
    stack[random() % stack.size()] = {static_cast<std::uint32_t>(random() % 4), random() % original.size()};
    process.readers.emplace_back();
    process.reads.push_back({static_cast<std::uint32_t>(random() % 8)});
    pairs_with(original);
  }
}

}  // namespace
}  // namespace truelap::machine_code
