// What the recorder sees of which clock reads a program subtracts.

#include <fstream>
#include <map>
#include <regex>
#include <sstream>

#include "core/analysis/analysis.h"
#include "tests/capture/harness/harness.h"

namespace truelap {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

using Pairing = OnDouble;
using PairCounts = std::map<std::pair<std::uint32_t, std::uint32_t>, int>;

constexpr const char* script = "/tests/capture/recorder/subtractions.py";

/// From the script's comments: "# NAME" marks a start, and "stop of NAME xN" says how often it is subtracted.
PairCounts pairs_in_comments() {
  std::ifstream file(TRUELAP_SOURCE + std::string(script));
  std::map<std::string, std::uint32_t> starts;
  std::vector<std::tuple<std::string, std::uint32_t, int>> stops;
  std::uint32_t number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    std::smatch found;
    if (std::regex_search(line, found, std::regex("# ([a-z]+)(;|$)"))) starts[found[1]] = number;
    const std::regex stop("(?:stop of|,) ([a-z]+) x([0-9]+)");
    for (; std::regex_search(line, found, stop); line = found.suffix())
      stops.emplace_back(found[1], number, std::stoi(found[2]));
  }
  PairCounts pairs;
  for (const auto& [start, stop, count] : stops) pairs[{starts.at(start), stop}] = count;
  return pairs;
}

PairCounts pairs_in(const Trace& trace, std::string_view file) {
  PairCounts pairs;
  for (std::uint32_t row = 0; row < trace.subtractions.size(); ++row) {
    const auto frames = [&](ClockReadId read) {
      return frames_in(trace, trace.clock_reads[read].site, file);
    };
    const std::vector<Frame> start = frames(trace.subtractions[row].start),
                             stop = frames(trace.subtractions[row].stop);
    if (!start.empty() && !stop.empty()) ++pairs[{start.front().line, stop.front().line}];
  }
  return pairs;
}

/// "observed x5" for each of the user's stopwatches.
std::vector<std::string> pairings_in(const Outcome& run) {
  std::vector<std::string> all;
  for (const Stopwatch& one : analysis::analyse(run.capture.runs.at(0)).stopwatches) {
    if (one.owner == Owner::user)
      all.push_back(std::string(name_of(one.pairing)) + " x" + std::to_string(one.readings.size()));
  }
  return all;
}

TEST_F(Pairing, PythonsSubtractionsAreSeenAndGiveTheirUsualResults) {
  const PairCounts expected = pairs_in_comments();
  ASSERT_EQ(expected.size(), 6);
  for (const std::string& python : test_pythons()) {
    const Outcome run = record("-- " + python + " \"$SOURCE\"" + script);
    EXPECT_EQ(run.status, 0) << python << run.err;
    EXPECT_EQ(pairs_in(run.trace(), "subtractions.py"), expected) << python;
  }
}

TEST_F(Pairing, PythonIsLeftAloneOnRequest) {
  const Outcome run = record(std::string("--no-python-patch -- python3 \"$SOURCE\"") + script);
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_GT(run.trace().clock_reads.size(), 100);
  EXPECT_THAT(pairs_in(run.trace(), "subtractions.py"), IsEmpty());
}

TEST_F(Pairing, NativePairsNeedNoSymbolsAndSeedsAndSignalHandlersAreNoTimers) {
  const Outcome run = shell(R"(
    strip -o stripped "$BUILD/tests/bin/recorded_target"
    truelap record -o out.truelap -- ./stripped stray_reads)");
  EXPECT_THAT(pairings_in(run), ElementsAre("observed x5")) << run.err;
  std::map<spans::SetAside::Reason, std::uint64_t> reads;
  const Analysis analysis = analysis::analyse(run.capture.runs.at(0));
  for (const spans::SetAside& some : analysis.spans().set_aside) reads[some.reason] += some.reads;
  EXPECT_EQ(reads[spans::SetAside::Reason::signal_handler], 5);
  EXPECT_EQ(reads[spans::SetAside::Reason::seed], 5);
}

}  // namespace
}  // namespace truelap
