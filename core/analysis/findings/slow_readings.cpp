#include "core/analysis/findings/subject.h"

namespace truelap::findings {
namespace {

/// A reading is slow at this many times the typical one, which noise hardly reaches.
constexpr int slow_factor = 5;
/// They are rare up to one reading in the first many, and matter from one part of the total in the second.
constexpr std::size_t rare_parts = 10;
constexpr int weighty_parts = 4;
/// A busy machine delays a thread by up to this now and then, whatever the program does.
constexpr Duration longest_hiccup = 1ms;

}  // namespace

std::optional<Finding> find_slow_readings(const Subject& subject) {
  const Reading typical = subject.typical();
  const Duration least = std::max(slow_factor * typical.value, typical.value + longest_hiccup);
  if (subject.signs.longest < least || subject.stopwatch.whole_program ||
      subject.stopwatch.verdict == Verdict::wrong)
    return std::nullopt;
  const std::vector<ReadingId>& all = subject.stopwatch.readings;
  double total = 0, in_slow = 0;
  std::size_t slow = 0, slowest = 0;
  for (std::size_t at = 0; at < all.size(); ++at) {
    const Reading reading = subject.readings[all[at]];
    // `first-call` tells of the others.
    if (!reading.steady) continue;
    total += static_cast<double>(ns(reading.value));
    if (reading.value < least) continue;
    in_slow += static_cast<double>(ns(reading.value));
    if (slow++ == 0 || reading.value > subject.readings[all[slowest]].value) slowest = at;
  }
  if (slow == 0 || rare_parts * slow > all.size() || weighty_parts * in_slow < total) return std::nullopt;

  const Reading worst = subject.readings[all[slowest]];
  const auto growth = [&](const ledgers::TermInfo& info) {
    return worst.ledger[info.term] - typical.ledger[info.term];
  };
  const ledgers::TermInfo& cause = *std::ranges::max_element(ledgers::all_terms, {}, growth);
  Finding finding{
      .size = worst.value - typical.value,
      .readings = static_cast<std::uint32_t>(slow),
      .evidence = {.reading = all[slowest], .interval = subject.longest_stretch(all[slowest], {cause.term})}};
  finding.with("slow", slow)
      .with("share", in_slow / total)
      .with("number", slowest + 1)
      .with("reading", worst.value);
  if (worst.has_ledger())
    finding.with("term", std::string(cause.name)).with("in_term", worst.ledger[cause.term]);
  return cause.term == Term::host || cause.term == Term::allocation ? subject.with_line_of_interval(finding)
                                                                    : finding;
}

}  // namespace truelap::findings
