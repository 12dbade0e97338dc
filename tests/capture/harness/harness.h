#pragma once

// Runs the real `truelap record` in a scratch folder and opens what it wrote.

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "core/model/trace.h"

namespace truelap {

enum class Driver : std::uint8_t { test_double, real };

struct Outcome {
  int status = -1;
  std::string out;
  std::string err;
  Capture capture;  ///< Empty unless out.truelap was written.

  const Trace& trace() const { return *capture.runs.at(0); }
  /// Standard output as lines of two numbers.
  std::vector<std::pair<std::int64_t, std::int64_t>> numbers() const;
};

class RecordFixture : public testing::Test {
 protected:
  /// Skips the test if it needs a GPU and there is none.
  void prepare(Driver driver);
  void TearDown() override;

  /// Runs a bash script in the scratch folder, with `truelap` and `recorded_target` on the path. The script
  /// finds the build tree in $BUILD and the source tree in $SOURCE.
  Outcome shell(const std::string& script) const;
  /// truelap record -o out.truelap --force ARGUMENTS. On a GPU, TRUELAP_TEST_CUPTI may name the library to
  /// use.
  Outcome record(const std::string& arguments) const;
  bool has_module(const std::string& python_module) const;

  std::filesystem::path folder;

 private:
  Driver driver_ = Driver::test_double;
};

class OnDouble : public RecordFixture {
  void SetUp() override { prepare(Driver::test_double); }
};

class OnGpu : public RecordFixture {
  void SetUp() override { prepare(Driver::real); }
};

/// The interpreters that TRUELAP_TEST_PYTHONS lists, or else the system's.
std::vector<std::string> test_pythons();

std::vector<Call> calls_of(const Trace& trace, ApiKind kind);
std::vector<Operation> operations_of(const Trace& trace, WorkKind kind);
/// Under TRUELAP_TEST_CUPTI, without those that an old version always brings.
std::vector<std::string> notice_ids(const Trace& trace);
/// The site's frames that have a file whose name ends like this, innermost first.
std::vector<Frame> frames_in(const Trace& trace, SiteId site, std::string_view file_ending);

}  // namespace truelap
