#include <random>

#include "core/analysis/numbers/output_numbers.h"
#include "core/wording/stopwatches.h"
#include "tests/unit/analysis/analysed.h"

namespace truelap {
namespace {

/// Times `launches` kernels with events, `count` times over.
std::vector<double> timed_batches(SyntheticProgram& program, int count, int launches) {
  std::vector<double> values;
  values.reserve(count);
  for (int i = 0; i < count; ++i) {
    values.push_back(on_events(program, [&] {
      for (int launch = 0; launch < launches; ++launch)
        program.launch(1'234'567ns + 3'217ns * ((i * i + 3) % 7));
    }));
  }
  return values;
}

std::vector<std::string> explanations(const Analysis& analysis) {
  std::vector<std::string> texts;
  texts.reserve(analysis.printed.size());
  for (const PrintedNumber& number : analysis.printed)
    texts.push_back(number.text + ": " + wording::derivation_of(analysis, number));
  return texts;
}

TEST(OutputNumbers, FindsUnitsBeforeAndAfterAndSkipsWhatIsNoTime) {
  const numbers::OutputNumbers found = numbers::scan_output(
      {.output = {{.bytes = "a100 took 1.50 msec, 12 GB/s, 7%\r\ntime_us=2e+03 (3.25 µs) rate 88.1\n"}}});
  std::vector<std::pair<double, Duration>> numbers;
  numbers.reserve(found.numbers.size());
  for (const numbers::OutputNumber& number : found.numbers)
    numbers.emplace_back(number.value, number.unit.value_or(0ns));
  using Pair = std::pair<double, Duration>;
  EXPECT_THAT(numbers, ElementsAre(Pair{1.5, 1ms}, Pair{2000, 1us}, Pair{3.25, 1us}, Pair{88.1, 0ns}));
  EXPECT_EQ(found.lines.at(0), "a100 took # msec, # GB/s, #%");
}

TEST(PrintedNumbers, EachStatisticInAnyUnit) {
  SyntheticProgram program;
  std::vector<double> values = timed_batches(program, 5, 1);
  std::sort(values.begin(), values.end());
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  program.print(fmt::format("total {:.7f} s\nmean {:.2f} us\nmedian {:.5f}\nbest {:.0f} ns\n", sum / 1e3,
                            sum / 5 * 1e3, values[2], values[0] * 1e6));
  EXPECT_THAT(explanations(analysed(program)),
              ElementsAre(HasSubstr("s: the sum of the 5"), HasSubstr("us: the mean of the 5"),
                          HasSubstr(": the median of the 5"), HasSubstr("ns: the minimum of the 5")));
}

TEST(PrintedNumbers, ALineInALoopFollowsTheReadingsOrTheirBlocks) {
  SyntheticProgram program;
  const std::vector<double> values = timed_batches(program, 6, 1);
  for (int i = 0; i < 6; ++i) program.print(fmt::format("step {}: {:.3f} ms\n", i, values[i]));
  for (int i = 0; i < 6; i += 3)
    program.print(fmt::format("block: {:.5f} ms\n", (values[i] + values[i + 1] + values[i + 2]) / 3));
  const std::vector<std::string> texts = explanations(analysed(program));
  ASSERT_EQ(texts.size(), 8U);
  EXPECT_THAT(texts[4], HasSubstr("reading 5 of 6"));
  EXPECT_THAT(texts[7], HasSubstr("the mean of readings 4 to 6"));
}

TEST(PerIteration, SaysThatTheFigureIsDivided) {
  SyntheticProgram program;
  program.print(fmt::format("Time: {:.3f} msec\n", timed_batches(program, 1, 100)[0] / 100));
  const Analysis analysis = analysed(program);
  EXPECT_THAT(outline(analysis), ElementsAre("30-40 sound (per-iteration)"));
  EXPECT_THAT(explanations(analysis), ElementsAre("1.245 msec: this reading / 100 launches"));
}

TEST(UnitSlip, IsFlaggedEitherWay) {
  for (const auto& [unit, too_large] : {std::pair{"s", true}, std::pair{"us", false}}) {
    SyntheticProgram program;
    program.print(fmt::format("Time: {:.4f} {}\n", timed_batches(program, 1, 1)[0], unit));
    const Analysis analysis = analysed(program);
    EXPECT_THAT(outline(analysis), ElementsAre("30-40 sound (unit-slip)"));
    EXPECT_EQ(fact<bool>(analysis, "too_large"), too_large);
    EXPECT_EQ(fact<std::int64_t>(analysis, "factor"), 1000);
  }
}

TEST(PrintedNumbers, ShortOrAmbiguousOnesStayUnmatched) {
  SyntheticProgram program;
  double value = 0;
  on_host(program, [&] { value = on_events(program, [&] { program.launch(800ms); }); });
  program.print(fmt::format("short {:.1f} s\neither {:.1f} ms\n", value / 1e3, value));
  EXPECT_THAT(explanations(analysed(program)), IsEmpty());
}

TEST(PrintedNumbers, DigitsFinerThanADoubleOfTheWallClockAreNoEvidence) {
  SyntheticProgram program;
  for (const double loss : {4.3061, 4.2904, 4.2782}) {
    on_host(
        program, [&] { program.launch(1ms); }, ClockKind::settable);
    program.print(fmt::format("loss {}\n", loss));
  }
  EXPECT_THAT(explanations(analysed(program)), IsEmpty());
}

TEST(PrintedNumbers, RandomOutputSeldomMatches) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> exponent(-2, 2);
  std::size_t matched = 0;
  constexpr int runs = 100, lines = 10;
  for (int run = 0; run < runs; ++run) {
    SyntheticProgram program;
    timed_batches(program, 5, 4);
    for (int line = 0; line < lines; ++line) {
      program.print(fmt::format("{}: {:#.{}g} ms\n", static_cast<char>('a' + line),
                                std::pow(10, exponent(random)), 3 + line % 3));
    }
    matched += analysed(program).printed.size();
  }
  EXPECT_LE(matched, runs * lines / 200U);
}

}  // namespace
}  // namespace truelap
