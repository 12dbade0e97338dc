#include "core/sections/stopwatch.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/runs/experiment_plan.h"
#include "core/sections/ledger.h"
#include "core/sections/palette.h"
#include "core/wording/figures.h"
#include "core/wording/findings.h"
#include "core/wording/stopwatches.h"

namespace truelap::sections {
namespace {

/// A program prints a mean, a best and a total. More are rows of a table, which repeat the point.
constexpr std::size_t most_printed = 3;

void add_printed(Section& section, const Analysis& analysis, const Stopwatch& stopwatch,
                 const std::vector<const PrintedNumber*>& printed) {
  const bool is_in_a_finding = std::ranges::any_of(
      stopwatch.findings, [](const Finding& finding) { return finding.evidence.printed != no_id; });
  if (printed.empty() || (is_in_a_finding && printed.size() == 1)) return;
  std::string text;
  for (const PrintedNumber* number : std::span(printed).first(std::min(printed.size(), most_printed))) {
    text += fmt::format("{}\"{}\" is {}", text.empty() ? "Printed " : "; ", number->text,
                        wording::derivation_of(analysis, *number));
  }
  section.blocks.emplace_back(Paragraph{text + "."});
}

/// One for each line of output that has any, the last of its kind; and of times, only the last that a first
/// call bends.
void add_figures(Section& section, const Analysis& analysis, StopwatchId id) {
  std::map<std::pair<std::string_view, std::uint32_t>, const Figure*> by_place;
  for (const Figure& figure : analysis.figures) {
    if (figure.stopwatch != id || (figure.is_time && figure.flaw != figures::Flaw::first_call)) continue;
    const Figure*& shown = by_place[{figure.is_time ? std::string_view() : figure.label,
                                     figure.is_time ? 0 : figure.number.field}];
    const std::vector<ReadingId>& readings = analysis.stopwatches[id].readings;
    const bool has_typical = shown != nullptr && shown->of.series == id &&
                             shown->of.statistic == Statistic::reading &&
                             readings[shown->of.first] == analysis.stopwatches[id].typical;
    if (!has_typical) shown = &figure;
  }
  std::vector<const Figure*> shown;
  shown.reserve(by_place.size());
  for (const auto& place : by_place) shown.push_back(place.second);
  std::ranges::sort(shown, {},
                    [](const Figure* one) { return std::pair(one->flaw == figures::Flaw::none, one); });
  for (const Figure* figure : std::span(shown).first(std::min(shown.size(), most_printed))) {
    section.blocks.emplace_back(Paragraph{
        figure->flaw != figures::Flaw::none
            ? wording::flaw_in_words(*figure)
            : fmt::format("Printed \"{}\" is {}.", figure->text, wording::derivation_of(analysis, *figure))});
  }
}

Link link_to(const Analysis& analysis, StopwatchId stopwatch) {
  return {"Go to " + analysis.stopwatches[stopwatch].place, Link::To::stopwatch, stopwatch};
}

void add_findings(Section& section, const RunReport& run, StopwatchId id, Depth depth) {
  const Stopwatch& stopwatch = run.analysis.stopwatches[id];
  for (std::uint32_t index = 0; index < stopwatch.findings.size(); ++index) {
    const Finding& finding = stopwatch.findings[index];
    // A report tells it once, above the runs.
    if (finding.id == "multimodal" && depth < Depth::window) continue;
    wording::Told told = wording::tell(run, id, finding);
    Callout callout = callout_of(
        finding, std::move(told.message), std::move(told.fix),
        (finding.group == no_id ? stopwatch.readings : stopwatch.groups[finding.group].readings).size());
    callout.links.push_back({"Show the evidence", Link::To::evidence, index});
    if (runs::can_be_proved(run.analysis, stopwatch, finding))
      callout.links.push_back({"Prove it", Link::To::proof});
    if (finding.evidence.related != no_id)
      callout.links.push_back(link_to(run.analysis, finding.evidence.related));
    section.blocks.emplace_back(std::move(callout));
  }
}

Table group_table(const Analysis& analysis, const Stopwatch& stopwatch) {
  Table table{{{"Work", Column::wide_words},
               {"Verdict"},
               {"Readings", Column::number},
               {"Typical reading", Column::time},
               {"Own GPU work", Column::time}}};
  for (const verdicts::Group& group : stopwatch.groups) {
    const Reading typical = analysis.readings[group.typical];
    table.rows.push_back({group.label,
                          {upper_case(name_of(group.verdict)), tone_of(group.verdict)},
                          Cell::count(group.readings.size()),
                          value_cell(typical),
                          ledger_cell(typical, typical.own.busy)});
  }
  return table;
}

}  // namespace

std::vector<std::vector<const PrintedNumber*>> printed_samples(const Analysis& analysis) {
  std::vector<std::vector<const PrintedNumber*>> samples(analysis.stopwatches.size());
  std::map<std::tuple<StopwatchId, std::string_view, Statistic, std::uint64_t>, std::size_t> places;
  for (const PrintedNumber& number : analysis.printed) {
    std::vector<const PrintedNumber*>& some = samples[number.stopwatch];
    const auto [place, is_new] =
        places.try_emplace({number.stopwatch, number.label, number.statistic, number.divisor}, some.size());
    if (is_new) some.push_back(&number);
    // Of a running figure, the last is the result.
    if (number.reading == analysis.stopwatches[number.stopwatch].typical ||
        (number.first == 0 && number.end > 1))
      some[place->second] = &number;
  }
  return samples;
}

Callout callout_of(const Finding& finding, std::string message, std::string fix, std::size_t readings) {
  std::string detail = finding.size == 0ns ? "" : format_duration(finding.size) + ", ";
  if (finding.readings > 0 && finding.readings < readings)
    detail += fmt::format("in {} of {}, ", finding.readings, readings);
  return {finding.severity == Severity::fault   ? Mood::bad
          : finding.severity == Severity::cause ? Mood::warning
                                                : Mood::neutral,
          std::string(finding.id),
          std::string(wording::title_of(finding)),
          detail.append(name_of(finding.basis)),
          std::move(message),
          std::move(fix)};
}

Section stopwatch_section(const RunReport& run, StopwatchId id,
                          const std::vector<const PrintedNumber*>& printed, Depth depth) {
  const Analysis& analysis = run.analysis;
  const Stopwatch& stopwatch = analysis.stopwatches[id];
  Section section{wording::title_of(stopwatch),
                  {Paragraph{wording::summary_of(analysis, stopwatch)}},
                  Badge{std::string(name_of(stopwatch.verdict)), mood_of(stopwatch.verdict),
                        std::string(wording::meaning_of(stopwatch.verdict))}};
  add_printed(section, analysis, stopwatch, printed);
  add_figures(section, analysis, id);
  add_findings(section, run, id, depth);
  // On a screen, only a pair that may be mistaken is worth the line.
  if (stopwatch.kind == StopwatchKind::host && stopwatch.confidence != Confidence::low &&
      (depth > Depth::screen || stopwatch.pairing == Pairing::inferred))
    section.blocks.emplace_back(Paragraph{.text = wording::pairing_in_words(stopwatch), .is_aside = true});
  if (depth == Depth::screen) return section;

  if (!stopwatch.groups.empty()) section.blocks.emplace_back(group_table(analysis, stopwatch));
  if (stopwatch.partner != no_id) {
    const Stopwatch& partner = analysis.stopwatches[stopwatch.partner];
    section.blocks.emplace_back(
        Paragraph{.text = fmt::format("{} times the same work with {}, and is {}.", partner.place,
                                      partner.timer, name_of(partner.verdict)),
                  .links = {link_to(analysis, stopwatch.partner)}});
  }
  return section;
}

}  // namespace truelap::sections
