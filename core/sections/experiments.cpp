// What `truelap verify` proved.

#include <fmt/format.h>

#include "core/sections/sections.h"
#include "core/wording/experiments.h"

namespace truelap::sections {
namespace {

constexpr std::size_t most_outcomes = 12;

Section section_of(const Report& report, const runs::ExperimentResult& result) {
  Section section{
      fmt::format("{} ({})", wording::title_of(result.experiment), counted(result.runs, "run", "runs"))};
  List list;
  for (const runs::Outcome& outcome :
       std::span(result.outcomes).first(std::min(result.outcomes.size(), most_outcomes)))
    list.items.push_back(wording::outcome_in_words(report, result, outcome));
  section.blocks.emplace_back(std::move(list));
  if (result.outcomes.size() > most_outcomes)
    section.blocks.emplace_back(Paragraph{left_out_note(most_outcomes, result.outcomes.size())});
  if (result.failed_runs > 0)
    section.blocks.emplace_back(Paragraph{
        fmt::format("The program failed in {}.", counted(result.failed_runs, "run", "runs")), "Note:"});
  if (result.outcomes.empty() && result.runs > 0 && result.troubles.empty())
    section.blocks.emplace_back(Paragraph{"The stopwatches were not found again in these runs.", "Note:"});
  for (const Notice& trouble : result.troubles)
    section.blocks.emplace_back(Paragraph{trouble.message, "Note:"});
  return section;
}

void add_traffic(Document& document, const Report& report) {
  const RunReport& traced = report.runs[report.experiments.front().traced_run];
  List list;
  for (const StopwatchId id : traced.order) {
    std::string text = wording::traffic_in_words(report, traced.analysis, traced.analysis.stopwatches[id]);
    if (!text.empty() && list.items.size() < most_outcomes && std::ranges::count(list.items, text) == 0)
      list.items.push_back(std::move(text));
  }
  Section section{"With counters", {std::move(list)}};
  const auto counters = std::ranges::find(report.runs, RunKind::counters,
                                          [](const RunReport& run) { return run.trace().info.kind; });
  if (counters == report.runs.end()) return;
  for (const Notice& notice : counters->trace().notices)
    section.blocks.emplace_back(Paragraph{notice.message, "Note:"});
  document.blocks.emplace_back(std::move(section));
}

Members experiment_data(const Report& report, const runs::ExperimentResult& result) {
  const auto outcome_data = [&report, &result](const runs::Outcome& outcome) {
    const auto bound = [&outcome](double statistics::Estimate::*end) {
      return outcome.change ? Data(statistics::nearest_duration((*outcome.change).*end)) : Data();
    };
    const auto printed = [](const auto& both) {
      return Members{{"before", both.first}, {"after", both.second}};
    };
    return Members{{"id", report.runs[result.traced_run].analysis.stopwatches[outcome.stopwatch].id},
                   {"before_ns", outcome.before},
                   {"after_ns", outcome.after},
                   {"change_low_ns", bound(&statistics::Estimate::low)},
                   {"change_high_ns", bound(&statistics::Estimate::high)},
                   {"printed", items_of(outcome.printed, printed)},
                   {"message", wording::outcome_in_words(report, result, outcome)}};
  };
  const auto notice = [](const Notice& one) { return Members{{"id", one.id}, {"message", one.message}}; };
  return {{"experiment", name_of(result.experiment)},
          {"runs", result.runs},
          {"failed_runs", result.failed_runs},
          {"stopwatches", items_of(result.outcomes, outcome_data)},
          {"notices", items_of(result.troubles, notice)}};
}

}  // namespace

Bars experiment_bars(const Report& report) {
  Bars bars{"Each stopwatch before and after", {}, {{"before", tone::faint}, {"after", tone::host}}};
  for (const runs::ExperimentResult& result : report.experiments) {
    if (result.outcomes.empty() || (result.experiment == Experiment::untraced && !bars.bars.empty()))
      continue;
    const runs::Outcome& outcome = result.outcomes.front();
    const std::string& place = report.runs[result.traced_run].analysis.stopwatches[outcome.stopwatch].place;
    bars.bars.push_back(
        {"Before", place, format_duration(outcome.before), "", {{"", outcome.before, tone::faint}}});
    bars.bars.push_back({"After",
                         place,
                         format_duration(outcome.after),
                         std::string(wording::title_of(result.experiment)),
                         {{"", outcome.after, tone::host}}});
  }
  return bars;
}

Document experiments_document(const Report& report) {
  Document document{"Truelap experiments", wording::proof_in_words(report)};
  for (const runs::ExperimentResult& result : report.experiments)
    document.blocks.emplace_back(section_of(report, result));
  if (!report.experiments.empty()) add_traffic(document, report);
  return document;
}

void add_experiments(Document& document, const Report& report, const Options& /*options*/) {
  document.data.push_back(
      {"experiments", items_of(report.experiments, [&report](const runs::ExperimentResult& one) {
         return experiment_data(report, one);
       })});
  std::ranges::move(experiments_document(report).blocks, std::back_inserter(document.blocks));
}

}  // namespace truelap::sections
