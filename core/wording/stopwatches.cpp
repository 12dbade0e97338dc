#include "core/wording/stopwatches.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include "core/analysis/verdicts/rules.h"
#include "core/model/text.h"

namespace truelap::wording {
namespace {

/// "3 kernels", "1 graph of 2,000 kernels".
std::string kernels_in_words(const Analysis& analysis, const Reading& reading) {
  const spans::Spans& spans = analysis.spans();
  const work::Submissions& submitted = spans.submissions(reading);
  const work::Positions own = submitted.of_calls(reading.first_call, reading.end_call);
  std::optional<WorkId> graph;
  for (std::uint32_t at = own.first; at < own.end; ++at) {
    const WorkId work = submitted[at].work;
    if (!submitted.is_kernel(submitted[at])) continue;
    if (spans.trace().works[work].kind != WorkKind::graph || work != graph.value_or(work))
      return counted(reading.own.kernels, "kernel", "kernels");
    graph = work;
  }
  const std::uint32_t inside = graph ? spans.trace().works[*graph].graph_kernels : 0;
  return counted(reading.own.kernels, "graph", "graphs") +
         (inside > 0 ? " of " + counted(inside, "kernel", "kernels") : "");
}

/// "2.004 ms in 1 kernel + 7.000 µs launch": the largest terms, in the ledger's order.
std::string sum_of_terms(const Analysis& analysis, const Reading& reading) {
  constexpr std::size_t most_named = 4;   // More do not fit a line.
  constexpr int negligible_parts = 2000;  // Such a term would not change the largest's four digits.
  std::vector<Duration> sizes;
  sizes.reserve(all_terms.size());
  for (const TermInfo& info : all_terms) sizes.push_back(std::chrono::abs(reading.ledger[info.term]));
  std::sort(sizes.rbegin(), sizes.rend());
  const Duration least = std::max({sizes[most_named - 1], sizes[0] / negligible_parts, 1ns});

  std::string text;
  const auto add = [&text](Duration size, std::string_view what) {
    const char* sign = size < 0ns ? (text.empty() ? "-" : " - ") : text.empty() ? "" : " + ";
    text += fmt::format("{}{} {}", sign, format_duration(std::chrono::abs(size)), what);
  };
  Duration rest = reading.value;
  for (const TermInfo& info : all_terms) {
    const Duration size = reading.ledger[info.term];
    // The kernels are what the reader came for, however short.
    if (std::chrono::abs(size) < least && (info.term != Term::kernels || size == 0ns)) continue;
    add(size, info.term == Term::kernels  ? "in " + kernels_in_words(analysis, reading)
              : info.term == Term::copies ? "in " + counted(reading.own.copies, "copy", "copies")
                                          : std::string(info.name));
    rest -= size;
  }
  if (std::chrono::abs(rest) > std::max(sizes[0] / negligible_parts, 1ns)) add(rest, "other");
  return text;
}

std::string why_unknown(const Stopwatch& stopwatch, bool was_read) {
  using enum verdicts::Doubt;
  switch (stopwatch.doubt) {
    case pairing:
      if (stopwatch.kind != StopwatchKind::host)
        return "This trace does not say whether the program subtracts these two events.";
      return fmt::format(
          "It is not clear that the program subtracts these two reads. If it does, say so with --pair {},{}.",
          stopwatch.start.text(), stopwatch.stop.text());
    case untraced: return "This run traced no GPU work, so there is nothing to hold it against.";
    case profiled: return "Another profiler had taken over, so its GPU work was not seen.";
    case unplaced:
      return was_read ? "Its events were recorded inside a graph, or while recording was off. For a graph, "
                        "record with --graph-nodes."
                      : "This trace does not say which streams the events were recorded on.";
    case paused: return "Recording was off for a part of it.";
    case misfit:
      return "It does not fit the times of the calls and operations round it, so its window is in doubt.";
    case lost:
      return fmt::format("Records are missing from that time; the capture has all the work of {}.",
                         counted(stopwatch.readings_with_ledger, "reading", "readings"));
    default:
      return fmt::format(
          "The capture lacks work that it submitted: records were lost, or the program ended first.{}",
          stopwatch.doubt == lacking_no_wait ? " It holds no synchronise, so it may have stopped early."
                                             : "");
  }
}

std::string typical_in_words(const Analysis& analysis, const Stopwatch& stopwatch) {
  const Reading reading = analysis.readings[stopwatch.typical];
  if (reading.failed) return "The call that reads it failed, so the program got no time from it.";
  const bool was_read = analysis.trace->info.kind != RunKind::imported;
  const std::string opening =
      fmt::format("{} {}",
                  stopwatch.readings.size() > 1 && !reading.symptoms.failed_launch && !reading.symptoms.fault
                      ? (was_read ? "Typically read" : "Typically spans")
                  : was_read ? "Read"
                             : "Spans",
                  format_duration(reading.value));
  if (stopwatch.verdict == Verdict::unknown) return opening + ". " + why_unknown(stopwatch, was_read);
  if (reading.ledger_basis == Basis::unavailable || reading.ledger == Ledger{}) return opening + ".";
  if (reading.symptoms.none_ran || reading.is_hollow ||
      (reading.own.operations() == 0 && reading.symptoms.failed_launch)) {
    return opening + ", with no work in it.";
  }
  if (reading.own.busy > reading.value &&
      (verdicts::misses_most(reading) || reading.verdict == Verdict::wrong)) {
    return fmt::format("{}, but the work that it launched took {}.", opening,
                       format_duration(reading.own.busy));
  }
  std::string text = fmt::format("{} = {}.", opening, sum_of_terms(analysis, reading));
  if (reading.missed > verdicts::tolerance_of(analysis.calibration(), reading))
    text += fmt::format(" Another {} of its work ran outside it.", format_duration(reading.missed));
  if (stopwatch.is_interleaved)
    text += " Its readings overlap, so each is a latency that includes others' work.";
  if (stopwatch.whole_program) text += " It runs from the program's start, so it is an end-to-end time.";
  return text;
}

std::string groups_in_words(const Stopwatch& stopwatch) {
  constexpr std::size_t most_named = 3;  // The others are counted.
  std::map<Verdict, std::vector<std::string_view>, std::greater<>> labels;
  for (const verdicts::Group& group : stopwatch.groups) labels[group.verdict].push_back(group.label);
  std::vector<std::string> parts;
  for (const auto& [verdict, some] : labels) {
    const bool are_named = labels.size() > 1 && some.size() <= most_named && verdict != Verdict::sound;
    parts.push_back(fmt::format("{} {} {}",
                                are_named            ? fmt::to_string(fmt::join(some, "; "))
                                : labels.size() == 1 ? "all"
                                                     : std::to_string(some.size()),
                                some.size() == 1 ? "is" : "are", name_of(verdict)));
  }
  return fmt::format("It times {} kinds of work: {}.", stopwatch.groups.size(), fmt::join(parts, ", and "));
}

}  // namespace

std::string place_in_words(const Stopwatch& stopwatch) {
  const std::string backwards = fmt::format("{}-{}", stopwatch.start.text(), stopwatch.stop.line);
  if (stopwatch.stop.line >= stopwatch.start.line || !stopwatch.place.starts_with(backwards))
    return stopwatch.place;
  return fmt::format("{} to the next {}{}", stopwatch.start.text(), stopwatch.stop.line,
                     stopwatch.place.substr(backwards.size()));
}

std::string title_of(const Stopwatch& stopwatch) {
  // An offset says less than a kernel's name does.
  const bool by_label = stopwatch.lacks_lines() && !stopwatch.label.empty();
  const std::string title = fmt::format("{}  {} x{}", by_label ? stopwatch.label : place_in_words(stopwatch),
                                        stopwatch.timer, stopwatch.readings.size());
  return stopwatch.label.empty()
             ? title
             : fmt::format("{}  [{}]", title, by_label ? stopwatch.place : stopwatch.label);
}

std::string_view meaning_of(Verdict verdict) {
  constexpr std::array meanings{"This number is its GPU work.", "The capture cannot tell.",
                                "A true elapsed time, but not a kernel time.", "Do not believe this number."};
  return meanings[static_cast<std::size_t>(verdict)];
}

std::string readings_in_words(std::size_t count, Statistic statistic, std::size_t first, std::size_t end) {
  if (statistic == Statistic::reading || end - first == 1)
    return count == 1 ? "this reading" : fmt::format("reading {} of {}", first + 1, count);
  if (end - first == count)
    return fmt::format("the {} of the {}", name_of(statistic), counted(count, "reading", "readings"));
  return fmt::format("the {} of readings {} to {}", name_of(statistic), first + 1, end);
}

std::string derivation_of(const Analysis& analysis, const PrintedNumber& number) {
  std::string text = readings_in_words(analysis.stopwatches[number.stopwatch].readings.size(),
                                       number.statistic, number.first, number.end);
  if (number.thousands != 0) text += number.thousands > 0 ? " x 1,000" : " / 1,000";
  if (number.divisor == 1) return text;
  return fmt::format("{} / {} {}", text, grouped(number.divisor),
                     number.is_per_launch ? "launches" : "iterations");
}

std::string pairing_in_words(const Stopwatch& stopwatch) {
  switch (stopwatch.pairing) {
    case Pairing::observed: return "The program was seen to subtract these two reads.";
    case Pairing::printed: return "The program prints the difference of these two reads.";
    case Pairing::manual: return "These two reads were paired by hand.";
    default: return "That the program subtracts these two reads is inferred.";
  }
}

std::string summary_of(const Analysis& analysis, const Stopwatch& stopwatch) {
  std::string text = typical_in_words(analysis, stopwatch);
  const auto shown = std::ranges::find(stopwatch.groups, stopwatch.typical, &verdicts::Group::typical);
  if (shown == stopwatch.groups.end()) return text;
  const bool is_only_one =
      shown->verdict != Verdict::sound &&
      std::ranges::count(stopwatch.groups, shown->verdict, &verdicts::Group::verdict) == 1;
  return fmt::format("{} {}: {}", groups_in_words(stopwatch),
                     is_only_one ? fmt::format("The {} one", name_of(shown->verdict)) : "For " + shown->label,
                     lower_case(text.substr(0, 1)) + text.substr(1));
}

}  // namespace truelap::wording
