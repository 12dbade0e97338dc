#include "tests/capture/harness/harness.h"

#include <sys/wait.h>

#include <fstream>
#include <iterator>
#include <sstream>

#include "capture/launch/cupti_choice.h"
#include "capture/launch/installation.h"
#include "core/store/capture_file.h"

namespace truelap {
namespace {

std::string text_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

bool has_gpu() {
  return launch::driver_cuda_version() && std::system("nvidia-smi -L >/dev/null 2>&1") == 0;
}

std::filesystem::path real_cupti() {
  if (const char* named = std::getenv("TRUELAP_TEST_CUPTI")) return named;
  return launch::find_cupti(launch::driver_cuda_version().value_or(0), "")
      .value_or(launch::CuptiLibrary{"/"})
      .path;
}

}  // namespace

std::vector<std::pair<std::int64_t, std::int64_t>> Outcome::numbers() const {
  std::vector<std::pair<std::int64_t, std::int64_t>> lines;
  std::istringstream text(out);
  for (std::int64_t first = 0, second = 0; text >> first >> second;) lines.emplace_back(first, second);
  return lines;
}

void RecordFixture::prepare(Driver driver) {
  driver_ = driver;
  if (driver == Driver::real && !has_gpu()) GTEST_SKIP() << "there is no GPU";
  std::string name = std::filesystem::temp_directory_path() / "truelap-test-XXXXXX";
  ASSERT_TRUE(mkdtemp(name.data()));
  folder = name;
}

void RecordFixture::TearDown() {
  if (folder.empty()) return;
  // GPU time is scarce, so a run can keep each test's last capture for study elsewhere.
  const char* kept = std::getenv("TRUELAP_KEEP_CAPTURES");
  if (kept && std::filesystem::exists(folder / "out.truelap")) {
    std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    std::replace(name.begin(), name.end(), '/', '-');
    std::filesystem::copy_file(folder / "out.truelap", std::filesystem::path(kept) / (name + ".truelap"),
                               std::filesystem::copy_options::overwrite_existing);
  }
  std::filesystem::remove_all(folder);
}

Outcome RecordFixture::shell(const std::string& script) const {
  const std::filesystem::path build = std::filesystem::current_path();
  const std::filesystem::path libraries =
      driver_ == Driver::test_double ? build / "tests/double" : real_cupti().parent_path();
  setenv("BUILD", build.c_str(), 1);
  setenv("SOURCE", std::filesystem::absolute(TRUELAP_SOURCE).lexically_normal().c_str(), 1);
  setenv("SCRATCH", folder.c_str(), 1);
  setenv("DRIVER_FOLDER", libraries.c_str(), 1);
  std::ofstream(folder / ".script") << R"(
    cd "$SCRATCH"
    export TMPDIR=$SCRATCH PATH=$BUILD/bin:$BUILD/tests/bin:$PATH
    export LD_LIBRARY_PATH=$DRIVER_FOLDER${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    await() { for _ in {1..3000}; do grep -qs "$1" "$2" && return; sleep 0.01; done; }
  )" << script << '\n';
  const int status = std::system(R"(bash "$SCRATCH/.script" </dev/null >"$SCRATCH/.out" 2>"$SCRATCH/.err")");
  Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : -1, text_of(folder / ".out"),
                  text_of(folder / ".err")};
  if (std::filesystem::exists(folder / "out.truelap"))
    outcome.capture = store::load_capture(folder / "out.truelap");
  return outcome;
}

Outcome RecordFixture::record(const std::string& arguments) const {
  const std::string cupti =
      driver_ == Driver::real ? R"(${TRUELAP_TEST_CUPTI:+--cupti "$TRUELAP_TEST_CUPTI"} )" : "";
  Outcome outcome = shell("truelap record -o out.truelap --force " + cupti + arguments);
  EXPECT_FALSE(outcome.capture.runs.empty()) << outcome.err;
  return outcome;
}

bool RecordFixture::has_module(const std::string& python_module) const {
  return shell("python3 -c 'import importlib.util as u; assert u.find_spec(\"" + python_module + "\")'")
             .status == 0;
}

std::vector<std::string> test_pythons() {
  const char* listed = std::getenv("TRUELAP_TEST_PYTHONS");
  std::istringstream names(listed ? listed : "python3");
  return {std::istream_iterator<std::string>(names), {}};
}

std::vector<Call> calls_of(const Trace& trace, ApiKind kind) {
  std::vector<Call> calls;
  for (CallId id = 0; id < trace.calls.size(); ++id) {
    if (trace.kind_of_call(id) == kind) calls.push_back(trace.calls[id]);
  }
  return calls;
}

std::vector<Operation> operations_of(const Trace& trace, WorkKind kind) {
  std::vector<Operation> operations;
  for (OperationId id = 0; id < trace.operations.size(); ++id) {
    if (trace.work_of(id).kind == kind) operations.push_back(trace.operations[id]);
  }
  return operations;
}

std::vector<std::string> notice_ids(const Trace& trace) {
  std::vector<std::string> ids;
  for (const Notice& notice : trace.notices) {
    const bool is_of_version =
        notice.id == "cupti-outdated" || notice.id == "traced-throughout" || notice.id == "graphs-by-node";
    if (is_of_version && std::getenv("TRUELAP_TEST_CUPTI")) continue;
    if (notice.id.find("conditions") == std::string::npos)
      ids.push_back(notice.id);  // The double has no NVML.
  }
  return ids;
}

std::vector<Frame> frames_in(const Trace& trace, SiteId site, std::string_view file_ending) {
  std::vector<Frame> frames;
  if (site == no_id) return frames;
  for (const FrameId frame : trace.sites[site].frames) {
    if (trace.frames[frame].file.ends_with(file_ending)) frames.push_back(trace.frames[frame]);
  }
  return frames;
}

}  // namespace truelap
