// A section for each run: its notices, its stopwatches and its kernels.
#include <fmt/format.h>

#include "core/analysis/work/card.h"
#include "core/sections/kernels.h"
#include "core/sections/ledger.h"
#include "core/sections/metrics.h"
#include "core/sections/palette.h"
#include "core/sections/stopwatch.h"
#include "core/sections/stopwatch_data.h"
#include "core/sections/timing_charts.h"
#include "core/wording/headline.h"
#include "core/wording/left_out.h"

namespace truelap::sections {
namespace {

/// They come worst first, and nobody scrolls a terminal further.
constexpr std::size_t most_stopwatches_on_screen = 40;
/// Charts take up to 60 kB a stopwatch, and a browser must still open the page.
constexpr std::size_t most_charted = 100;

Table stopwatch_table(const RunReport& run) {
  Table table{{{"Verdict"},
               {"Place", Column::wide_words},
               {"Timer"},
               {"Readings", Column::number},
               {"Typical reading", Column::time},
               {"Own GPU work", Column::time},
               {"Missed", Column::time}}};
  for (const StopwatchId id : run.order) {
    const Stopwatch& stopwatch = run.analysis.stopwatches[id];
    const Reading typical = run.analysis.readings[stopwatch.typical];
    table.rows.push_back(
        {{upper_case(name_of(stopwatch.verdict)), tone_of(stopwatch.verdict)},
         stopwatch.label.empty() ? stopwatch.place : fmt::format("{} ({})", stopwatch.place, stopwatch.label),
         stopwatch.timer,
         Cell::count(stopwatch.readings.size()),
         value_cell(typical),
         ledger_cell(typical, typical.own.busy),
         ledger_cell(typical, typical.missed)});
  }
  return table;
}

void add_charts(Section& section, const Analysis& analysis, StopwatchId id) {
  const Stopwatch& stopwatch = analysis.stopwatches[id];
  if (std::optional<Lanes> lanes = ledger_lanes(analysis, stopwatch.typical))
    section.blocks.emplace_back(std::move(*lanes));
  const Timings timings = timings_of(analysis, id);
  if (stopwatch.readings.size() < 2 || timings.empty()) return;
  const TimingChoices choices{.log_time = needs_log_axis(timings)};
  section.blocks.emplace_back(over_time_plot(analysis, stopwatch, timings, choices));
  section.blocks.emplace_back(histogram_plot(stopwatch, timings, choices));
}

void add_stopwatches(Section& section, const RunReport& run, const Options& options, std::size_t& charted) {
  const Analysis& analysis = run.analysis;
  const bool is_brief = options.depth == Depth::screen && !options.reading_tables;
  const std::size_t shown =
      is_brief ? std::min(run.order.size(), most_stopwatches_on_screen) : run.order.size();
  const auto printed = printed_samples(analysis);
  if (options.depth >= Depth::page) section.blocks.emplace_back(stopwatch_table(run));
  for (const StopwatchId id : std::span(run.order).first(shown)) {
    Section own = stopwatch_section(run, id, printed[id], options.depth);
    if (options.depth >= Depth::charts && ++charted <= most_charted) add_charts(own, analysis, id);
    if (charted == most_charted + 1)
      own.blocks.emplace_back(Paragraph{"From here on, charts are left out to keep the page small."});
    if (options.depth >= Depth::page)
      own.blocks.emplace_back(ledger_table(analysis, analysis.stopwatches[id].typical, options.depth));
    if (options.reading_tables) own.blocks.emplace_back(reading_table(analysis, analysis.stopwatches[id]));
    section.blocks.emplace_back(std::move(own));
  }
  if (shown < run.order.size())
    section.blocks.emplace_back(Paragraph{left_out_note(shown, run.order.size())});
  if (std::string rest = wording::left_out_of(analysis); !rest.empty())
    section.blocks.emplace_back(Paragraph{std::move(rest)});
}

void add_contents(Section& section, const Report& report, std::size_t index, const Options& options,
                  std::size_t& charted) {
  const RunReport& run = report.runs[index];
  for (const Notice& notice : wording::notices_of(run))
    section.blocks.emplace_back(Paragraph{notice.message, "Note:"});
  // What its counters come to stands above the runs.
  if (run.trace().info.kind == RunKind::counters && options.depth == Depth::screen) return;
  add_stopwatches(section, run, options, charted);
  section.blocks.emplace_back(kernel_table(report, index, options.depth));
  if (std::optional<Bars> bars = options.depth >= Depth::charts ? kernel_bars(run) : std::nullopt)
    section.blocks.emplace_back(std::move(*bars));
  section.blocks.emplace_back(mean_metric_table(run, options.depth));
}

/// Runs with the same verdicts, findings and notices need not be spelled out twice on a screen.
std::string gist_of(const RunReport& run) {
  std::string gist(name_of(run.trace().info.kind));
  for (const Notice& notice : wording::notices_of(run)) gist += notice.id;
  for (const Stopwatch& stopwatch : run.analysis.stopwatches) {
    if (stopwatch.owner == Owner::library) continue;
    gist += fmt::format("\n{} {}", stopwatch.id, name_of(stopwatch.verdict));
    for (const Finding& finding : stopwatch.findings) gist += finding.id;
  }
  return gist;
}

Members kernel_data(const KernelRow& row) {
  using work::Percentiles;
  const auto spread = [&row](Duration Percentiles::*member) {
    return row.spread ? Data((*row.spread).*member) : Data();
  };
  return {{"name", row.name},
          {"shape", text_or_null(row.shape)},
          {"launches", row.launches},
          {"sum_ns", row.sum},
          {"min_ns", spread(&Percentiles::minimum)},
          {"median_ns", spread(&Percentiles::median)},
          {"p95_ns", spread(&Percentiles::p95)},
          {"p99_ns", spread(&Percentiles::p99)},
          {"max_ns", spread(&Percentiles::maximum)}};
}

Members run_data(const RunReport& run) {
  const Trace& trace = run.trace();
  const RunInfo& info = trace.info;
  const auto device = [](const Device& one) {
    const work::Card card = work::card_of(one);
    return Members{{"name", one.name},
                   {"ordinal", one.ordinal},
                   {"sm_count", one.sm_count},
                   {"compute_capability", card.compute_capability},
                   {"l2_bytes", card.l2_bytes},
                   {"memory_bytes_per_second", card.memory_bytes_per_second},
                   {"link_bytes_per_second", card.link_bytes_per_second},
                   {"operations_per_second", card.operations_per_second}};
  };
  const auto notice = [](const Notice& one) { return Members{{"id", one.id}, {"message", one.message}}; };
  const auto clock_site = [](const spans::ClockSite& site) {
    return Members{{"at", location_data(site.location)}, {"timer", site.timer}, {"reads", site.reads}};
  };
  const auto set_aside = [](const spans::SetAside& some) {
    return Members{{"reason", wording::name_of(some.reason)},
                   {"library", text_or_null(some.library)},
                   {"reads", some.reads}};
  };
  return {{"kind", name_of(info.kind)},
          {"experiment", null_unless(info.experiment != Experiment::none, name_of(info.experiment))},
          {"tool", info.tool},
          {"synthetic", info.synthetic},
          {"command", items_of(info.command)},
          {"driver_version", text_or_null(info.driver_version)},
          {"cuda_version", text_or_null(info.cuda_version)},
          {"cupti_version", info.cupti_version},
          {"exit_code", info.exit_code},
          {"signal", info.signal},
          {"complete", info.complete},
          {"lost_records", lost_records(trace)},
          {"fixed_cost_ns", run.analysis.calibration().fixed_cost},
          {"host_only_timers", run.analysis.spans().host_only_timers},
          {"devices", items_of(trace.devices, device)},
          {"notices", items_of(wording::notices_of(run), notice)},
          {"kernels", items_of(run.kernels, kernel_data)},
          {"clock_sites", items_of(run.analysis.spans().clock_sites, clock_site)},
          {"set_aside", items_of(run.analysis.spans().set_aside, set_aside)},
          {"counters", mean_metric_data(run)}};
}

}  // namespace

void add_runs(Document& document, const Report& report, const Options& options) {
  document.data.push_back({"runs", items_of(report.runs, run_data)});
  std::map<std::string, std::size_t> first_with_gist;
  std::size_t charted = 0;
  for (std::size_t index = 0; index < report.runs.size(); ++index) {
    const RunReport& run = report.runs[index];
    const RunKind kind = run.trace().info.kind;
    // What these come to stands above the runs.
    if (run.trace().info.experiment != Experiment::none) continue;
    Section section{wording::describe_run(run.trace())};
    if (report.runs.size() > 1) {
      section.title =
          fmt::format("Run {} of {}{}: {}", index + 1, report.runs.size(),
                      kind == RunKind::traced ? "" : fmt::format(" ({})", name_of(kind)), section.title);
    }
    const auto [first, is_new] = first_with_gist.try_emplace(gist_of(run), index);
    if (is_new || options.reading_tables || options.depth > Depth::screen || run.order.empty()) {
      add_contents(section, report, index, options, charted);
    } else {
      section.blocks.emplace_back(
          Paragraph{fmt::format("The same verdicts and findings as run {}.", first->second + 1)});
    }
    document.blocks.emplace_back(std::move(section));
  }
}

}  // namespace truelap::sections
