#include "core/sections/step_charts.h"

#include <fmt/format.h>

#include "core/analysis/blame/activity.h"
#include "core/sections/palette.h"
#include "core/statistics/quantile.h"
#include "core/wording/kernel_names.h"
#include "core/wording/profile.h"

namespace truelap::sections {
namespace {

constexpr std::size_t most_ranks_charted = 6, most_parts_charted = 5;

void add_to_legend(Legend& legend, std::string_view name, Tone tone) {
  if (std::ranges::count(legend, name, &LegendEntry::name) == 0) legend.push_back({std::string(name), tone});
}

Interval median_step(const blame::Profile& profile) {
  std::vector<std::pair<Duration, Time>> typical;
  for (const steps::Step& step : profile.each_step) {
    if (step.pace == steps::Pace::typical) typical.emplace_back(step.interval.length(), step.interval.start);
  }
  const auto [length, start] = statistics::quantile(typical, 50);
  return {start, start + length};
}

void add_step_lanes(Lanes& chart, const Report& report, const std::string& side) {
  const spans::Spans& spans = report.runs[report.profiled_run].analysis.spans();
  const Trace& trace = spans.trace();
  const blame::RunProfile run = report.profile.value_or(blame::RunProfile{});
  const blame::Profile& profile = run.processes.at(0);
  const Interval step = median_step(profile);
  const auto from_start = [step](Interval interval) {
    const Interval inside = interval.clipped(step);
    return Interval{Time{inside.start - step.start}, Time{inside.end - step.start}};
  };
  Lane work{side + ": GPU work"}, idle{side + ": idle"};
  for (OperationId id = trace.operations.first_from(step.start), end = trace.operations.first_from(step.end);
       id < end; ++id) {
    if (trace.streams[trace.operations[id].stream].process != profile.process) continue;
    const Term term = is_kernel_time(trace.work_of(id).kind) ? Term::kernels : Term::copies;
    work.stretches.push_back({from_start(trace.operations[id].interval()), tone_of(term)});
    add_to_legend(chart.legend, name_of(term), tone_of(term));
  }
  for (const blame::IdleGap& gap : blame::activity_of(spans, step).gaps) {
    if (gap.process != profile.process) continue;
    const blame::Citation line = cite(spans, gap.place);
    idle.stretches.push_back({from_start(gap.interval), tone_of(gap.cause), wording::label_of(line)});
    add_to_legend(chart.legend, name_of(gap.cause), tone_of(gap.cause));
  }
  chart.visible.end = std::max(chart.visible.end, Time{step.length()});
  chart.lanes.insert(chart.lanes.end(), {std::move(work), std::move(idle)});
}

}  // namespace

Plot step_plot(const Trace& trace, const blame::RunProfile& run) {
  Plot plot{"Step time over the run", {"Step", Axis::whole}, {.label = "Time", .from_zero = true}};
  for (const blame::Profile& profile :
       std::span(run.processes).first(std::min(run.processes.size(), most_ranks_charted))) {
    if (profile.work_goes_on_until) plot.title = "Step time over the first part of the run";
    const bool is_alone = run.processes.size() == 1;
    const auto place = static_cast<int>(plot.series.size());
    Series typical{is_alone ? "Typical" : wording::name_of_process(trace, profile.process),
                   is_alone ? tone::neutral : nth_tone(place), Series::points, place};
    Series slow{"Slow", tone::missed, Series::points, 1};
    for (std::size_t at = profile.warm_up_steps; at < profile.each_step.size(); ++at) {
      Series& series = is_alone && profile.each_step[at].pace != steps::Pace::typical ? slow : typical;
      series.x.push_back(static_cast<double>(at + 1));
      series.y.push_back(static_cast<double>(ns(profile.each_step[at].interval.length())));
    }
    plot.series.push_back(std::move(typical));
    if (!slow.x.empty()) plot.series.push_back(std::move(slow));
  }
  return plot;
}

Bars range_bars(const Trace& trace, const blame::RunProfile& run) {
  Bars bars{"The ledger of a range"};
  for (const blame::Profile& profile :
       std::span(run.processes).first(std::min(run.processes.size(), most_ranks_charted))) {
    Bar bar{run.processes.size() == 1 ? "The range" : wording::name_of_process(trace, profile.process),
            "from " + format_duration(profile.interval.start.time_since_epoch()),
            format_duration(profile.interval.length())};
    for (const TermInfo& term : all_terms) {
      if (profile.ledger[term.term] <= 0ns) continue;
      bar.pieces.push_back({std::string(term.name), profile.ledger[term.term], tone_of(term.term)});
      bar.remark += fmt::format("{} {} {} ", bar.remark.empty() ? "=" : "+",
                                format_duration(profile.ledger[term.term]), term.name);
      add_to_legend(bars.legend, term.name, tone_of(term.term));
    }
    bars.bars.push_back(std::move(bar));
  }
  return bars;
}

Bars step_change_bars(const report::StepChanges& changes) {
  constexpr std::size_t longest_name = 32;
  Bars bars{
      "The mean step, before and after",
      {{"A", "baseline", format_duration(changes.a)}, {"B", "this capture", format_duration(changes.b)}}};
  for (const bool is_b : {false, true}) {
    Duration rest = is_b ? changes.b : changes.a;
    std::vector<BarPiece>& pieces = bars.bars[is_b].pieces;
    for (std::size_t at = 0; at < std::min(changes.parts.size(), most_parts_charted); ++at) {
      const report::StepPart& part = changes.parts[at];
      const std::string name = !part.kernel.empty()
                                   ? shortened(wording::readable_name(part.kernel), longest_name)
                               : part.line.at ? "idle at " + part.line.at->text()
                                              : fmt::format("idle: {}", name_of(part.cause));
      // Kernels that overlap can add up to more than the step.
      const Duration size = std::min(rest, is_b ? part.b : part.a);
      if (size <= 0ns) continue;
      pieces.push_back({name, size, nth_tone(at)});
      add_to_legend(bars.legend, name, nth_tone(at));
      rest -= size;
    }
    pieces.push_back({"all else", rest, tone::faint});
  }
  add_to_legend(bars.legend, "all else", tone::faint);
  return bars;
}

Table step_change_key(const report::StepChanges& changes) {
  constexpr std::size_t rows_of_sums = 2;
  Table table = step_change_table(changes);
  for (std::size_t at = 0; at + rows_of_sums < table.rows.size() && at < most_parts_charted; ++at)
    table.rows[at].back() = {table.rows[at].back().text, nth_tone(at)};
  return table;
}

Lanes aligned_steps(const Report& a, const Report& b) {
  Lanes chart{"A median step of each", {Time{}, Time{1ns}}};
  add_step_lanes(chart, a, "A");
  add_step_lanes(chart, b, "B");
  return chart;
}

std::string totals_of(const Report& a, const Report& b, const std::optional<report::StepChanges>& steps) {
  const auto change = [](const char* what, Duration before, Duration after) {
    return before <= 0ns ? ""
                         : fmt::format("{}: {} to {} ({:+.1f}%). ", what, format_duration(before),
                                       format_duration(after), 100.0 * ns(after - before) / ns(before));
  };
  const auto kernel_time = [](const Report& report) {
    Duration sum{};
    for (const KernelRow& row :
         report.runs[report.profiled_run < report.runs.size() ? report.profiled_run : 0].kernels)
      sum += row.sum.value_or(0ns);
    return sum;
  };
  return (steps ? change("Step", steps->a, steps->b) : "") +
         change("All kernels of a run", kernel_time(a), kernel_time(b));
}

Bars comparison_bars(const runs::Comparison& comparison) {
  constexpr std::size_t most_subjects = 3;
  std::vector<const runs::ComparedSubject*> both;
  for (const runs::ComparedSubject& row : comparison.subjects) {
    if (!row.a.empty() && !row.b.empty()) both.push_back(&row);
  }
  std::ranges::stable_sort(both, std::greater(),
                           [](const auto* row) { return std::chrono::abs(row->b_typical - row->a_typical); });
  Bars bars{"The largest changes", {}, {{"A, the baseline", tone::faint}, {"B, this capture", tone::host}}};
  for (const runs::ComparedSubject* row : std::span(both).first(std::min(both.size(), most_subjects))) {
    bars.bars.push_back(
        {"A", row->subject.name, format_duration(row->a_typical), "", {{"", row->a_typical, tone::faint}}});
    bars.bars.push_back({"B",
                         row->subject.name,
                         format_duration(row->b_typical),
                         std::string(name_of(row->change)),
                         {{"", row->b_typical, tone::host}}});
  }
  return bars;
}

}  // namespace truelap::sections
