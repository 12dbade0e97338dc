#include "core/sections/ledger.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/sections/palette.h"

namespace truelap::sections {
namespace {

/// The reading and its partner, the event reading first.
std::vector<ReadingId> with_partner(const Analysis& analysis, ReadingId reading) {
  const ReadingId partner = partner_of(analysis, reading);
  if (partner == no_id) return {reading};
  const bool is_event =
      analysis.stopwatches[analysis.readings[reading].stopwatch].kind == StopwatchKind::event;
  return is_event ? std::vector{reading, partner} : std::vector{partner, reading};
}

const char* timer_title(const Analysis& analysis, const Reading& reading) {
  return title_of(analysis::timing_of(analysis.stopwatches[reading.stopwatch].kind));
}

const LegendEntry& missed_entry() {
  static const LegendEntry entry{"missed", tone::missed, LegendEntry::Swatch::hatched};
  return entry;
}

Bar work_bar(const Reading& reading) {
  Bar bar{title_of(analysis::Timing::kernel)};
  if (!reading.has_ledger()) {
    bar.total = "unknown";
    bar.remark = "The capture does not have this work.";
    return bar;
  }
  const work::OwnWork& own = reading.own;
  bar.total = format_duration(own.busy);
  bar.detail = counted(own.kernels, "kernel", "kernels") +
               (own.copies > 0 ? ", " + counted(own.copies, "copy", "copies") : "");
  if (own.operations() > 1) {
    bar.remark = fmt::format("Kernel sum {}; {} from first start to last end",
                             format_duration(own.kernel_sum), format_duration(own.extent.length()));
  }
  const Duration copies = own.kernels == 0 ? own.busy : reading.ledger[Term::copies];
  if (own.busy > copies)
    bar.pieces.push_back(
        {own.copies > 0 && reading.missed > 0ns ? "work" : "kernels", own.busy - copies, tone::kernel});
  if (copies > 0ns) bar.pieces.push_back({"copies", copies, tone_of(Term::copies)});
  return bar;
}

/// "= work − 2.5 ms missed + 7 µs launch", largest first.
std::string difference_of(const Reading& reading) {
  if (reading.failed) return "The call that takes this reading returned an error.";
  if (!reading.has_ledger()) return {};
  std::vector<std::pair<Duration, std::string_view>> parts{{-reading.missed, "missed"}};
  for (const TermInfo& term : all_terms) {
    if (term.term > Term::copies) parts.emplace_back(reading.ledger[term.term], term.name);
  }
  std::ranges::stable_sort(parts, std::greater(), [](const auto& part) { return abs(part.first); });
  std::string text = "= work";
  for (const auto& [size, name] : parts) {
    if (size != 0ns)
      text += fmt::format(" {} {} {}", size < 0ns ? "−" : "+", format_duration(abs(size)), name);
  }
  return text;
}

Bar reading_bar(const Analysis& analysis, const Reading& reading) {
  Bar bar{timer_title(analysis, reading),
          fmt::format("{}  ·  {}", analysis.stopwatches[reading.stopwatch].place, name_of(reading.verdict)),
          value_cell(reading).text, difference_of(reading)};
  for (const TermInfo& term : all_terms) {
    const Duration size = reading.ledger[term.term];
    if (size > 0ns) bar.pieces.push_back({std::string(term.name), size, tone_of(term.term)});
  }
  if (reading.missed > 0ns) bar.pieces.push_back({"missed", reading.missed, tone::missed, true});
  if (reading.missed > 0ns || reading.ledger[Term::clock] < -abs(reading.value) / 100)
    bar.ends_at = reading.value;
  return bar;
}

}  // namespace

Table ledger_table(const Analysis& analysis, ReadingId id, Depth depth) {
  const Reading selected = analysis.readings[id];
  // The window has its bars beside the table, which show the shares and the total.
  const bool stands_alone = depth < Depth::window;
  Table table{{{"Term"}}};
  std::vector<Reading> readings;
  for (const ReadingId each : with_partner(analysis, id)) {
    readings.push_back(analysis.readings[each]);
    table.columns.push_back({timer_title(analysis, readings.back()), Column::time});
  }
  if (stands_alone) table.columns.push_back({"Share", Column::number});
  table.columns.push_back({"Meaning", Column::wide_words});
  if (!selected.has_ledger()) return table;

  const auto add = [&](const Cell& name, std::string_view meaning, const auto& size_of, bool is_part = true) {
    if (std::ranges::all_of(readings, [&](const Reading& reading) { return size_of(reading) == 0ns; }))
      return;
    std::vector<Cell>& row = table.rows.emplace_back(1, name);
    for (const Reading& reading : readings) row.emplace_back(size_of(reading));
    if (stands_alone) {
      row.emplace_back(is_part && selected.value > 0ns
                           ? fmt::format("{:.1f}%", 100.0 * ns(size_of(selected)) / ns(selected.value))
                           : "");
    }
    row.emplace_back(meaning);
  };
  for (const TermInfo& term : all_terms)
    add({term.name, tone_of(term.term)}, term.meaning,
        [&](const Reading& each) { return each.ledger[term.term]; });
  if (stands_alone) {
    add("reading", fmt::format("the sum of the terms; its window is {}", name_of(selected.window_basis)),
        [](const Reading& each) { return each.value; });
  }
  add(
      {"missed", tone::missed}, "own work that ran outside the window",
      [](const Reading& each) { return each.missed; }, false);
  return table;
}

Bars ledger_bars(const Analysis& analysis, ReadingId id) {
  const Reading selected = analysis.readings[id];
  const Stopwatch& stopwatch = analysis.stopwatches[selected.stopwatch];
  Bars chart{fmt::format("Ledger of {} ({}), reading {} of {}", stopwatch.place, stopwatch.timer,
                         std::ranges::find(stopwatch.readings, id) - stopwatch.readings.begin() + 1,
                         stopwatch.readings.size()),
             {work_bar(selected)}};
  const std::vector<ReadingId> readings = with_partner(analysis, id);
  for (const ReadingId each : readings) {
    chart.bars.push_back(reading_bar(analysis, analysis.readings[each]));
    chart.bars.back().emphasised = each == id;
  }
  const auto any_has = [&](const auto& size_of) {
    return std::ranges::any_of(readings,
                               [&](ReadingId each) { return size_of(analysis.readings[each]) > 0ns; });
  };
  for (const TermInfo& term : all_terms) {
    if (any_has([&](const Reading& each) { return each.ledger[term.term]; }))
      chart.legend.push_back({std::string(term.name), tone_of(term.term)});
  }
  if (any_has([](const Reading& each) { return each.missed; })) chart.legend.push_back(missed_entry());
  return chart;
}

std::optional<Lanes> ledger_lanes(const Analysis& analysis, ReadingId id) {
  const Reading reading = analysis.readings[id];
  Lanes chart{"A typical reading", reading.window, {{"Reading"}, {"Own work"}}};
  if (reading.missed > 0ns) {
    chart.visible = {std::min(chart.visible.start, reading.own.extent.start),
                     std::max(chart.visible.end, reading.own.extent.end)};
  }
  if (!reading.has_ledger() || chart.visible.empty()) return std::nullopt;
  const ReadingDetail detail = detail_of(analysis, id);
  for (const Segment& segment : detail.segments)
    chart.lanes[0].stretches.push_back({segment.interval, tone_of(segment.term)});
  for (const OperationId operation : detail.operations) {
    const Term term = is_kernel_time(analysis.trace->work_of(operation).kind) ? Term::kernels : Term::copies;
    chart.lanes[1].stretches.push_back({analysis.trace->operations[operation].interval(), tone_of(term)});
  }
  if (!detail.missed.empty()) chart.lanes.push_back({.name = "Missed", .hatched = true});
  for (const Interval interval : detail.missed)
    chart.lanes.back().stretches.push_back({interval, tone::missed});
  for (const TermInfo& term : all_terms) {
    const bool is_drawn = reading.ledger[term.term] > 0ns ||
                          (term.term == Term::kernels && reading.own.kernels > 0) ||
                          (term.term == Term::copies && reading.own.copies > 0);
    if (is_drawn && term.term != Term::clock)
      chart.legend.push_back({std::string(term.name), tone_of(term.term)});
  }
  return chart;
}

Table reading_table(const Analysis& analysis, const Stopwatch& stopwatch) {
  Table table{{{"#", Column::number},
               {"Verdict"},
               {"Start", Column::number},
               {"Reading", Column::time},
               {"Missed", Column::time}}};
  std::vector<Term> terms;
  for (const TermInfo& term : all_terms) {
    const auto has_term = [&](ReadingId id) { return analysis.readings[id].ledger[term.term] != 0ns; };
    if (std::ranges::none_of(stopwatch.readings, has_term)) continue;
    terms.push_back(term.term);
    table.columns.push_back({std::string(term.name), Column::time});
  }
  for (const ReadingId id : stopwatch.readings) {
    const Reading reading = analysis.readings[id];
    table.rows.push_back({Cell::count(table.rows.size() + 1), name_of(reading.verdict),
                          fmt::format("{:.6f} s", ns(reading.window.start) / 1e9), value_cell(reading),
                          ledger_cell(reading, reading.missed)});
    for (const Term term : terms) table.rows.back().push_back(ledger_cell(reading, reading.ledger[term]));
  }
  return table;
}

}  // namespace truelap::sections
