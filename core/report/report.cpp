#include "core/report/report.h"

#include <algorithm>
#include <future>
#include "core/report/counted_cache.h"

namespace truelap::report {
namespace {

bool has_timeline(const RunReport& run) {
  return run.trace().info.kind == RunKind::traced || run.trace().info.kind == RunKind::imported;
}

ReportSummary summary_of(const std::vector<RunReport>& all) {
  // Beside a timeline, a table from another tool describes the same launches again.
  const bool any_timeline = std::ranges::any_of(all, has_timeline);
  ReportSummary summary{.complete = !all.empty()};
  bool is_known = true;
  for (const RunReport& run : all) {
    summary.lost_records += lost_records(run.trace());
    summary.complete &= run.trace().info.complete && lost_records(run.trace()) == 0;
    if (is_untraced(run.trace().info.kind) || has_timeline(run) != any_timeline) continue;
    Duration sum = summary.kernel_sum.value_or(0ns);
    for (const KernelRow& row : run.kernels) {
      summary.kernels += row.launches;
      sum += row.sum.value_or(0ns);
      is_known &= row.sum.has_value();
    }
    summary.kernel_sum = sum;
  }
  if (!is_known) summary.kernel_sum.reset();
  return summary;
}

std::vector<RunReport> with_modes(std::vector<RunReport> all, const std::vector<runs::Repeats>& groups) {
  for (const runs::Repeats& repeats : groups) {
    for (const runs::Repeated& repeated : repeats.subjects) {
      if (!repeated.finding || repeated.subject.kind != runs::SubjectKind::stopwatch) continue;
      for (const runs::RunValue& value : repeated.subject.values) {
        all[value.run].modes[value.item] = repeated.modes;
        Stopwatch& stopwatch = all[value.run].analysis.stopwatches[value.item];
        Finding& finding = stopwatch.findings.emplace_back(*repeated.finding);
        finding.readings = value.count;
        finding.evidence.reading = stopwatch.typical;
      }
    }
  }
  return all;
}

}  // namespace

std::size_t first_run_with_work(const Capture& capture) {
  const auto has_work = [](const auto& run) {
    return !run->operations.empty() && run->info.kind != RunKind::counters;
  };
  return std::ranges::find_if(capture.runs, has_work) - capture.runs.begin();
}

Report make_report(const Capture& capture, const spans::Overrides& overrides, const Progress& whole,
                   const analysis::OnSpans& on_spans) {
  const RoomForPages room;
  const bool is_paged =
      std::ranges::any_of(capture.runs, [](const auto& run) { return run->calls.is_paged(); });
  const double reading_share = is_paged ? 0.2 : 0;
  read_pages(capture, room, whole.part(0, reading_share));
  const Progress progress = whole.part(reading_share, 1);
  // Beside the analysis, whose first part leaves a core free.
  auto tables = std::async([&capture] {
    std::vector<std::vector<KernelRow>> all;
    all.reserve(capture.runs.size());
    for (const std::shared_ptr<const Trace>& trace : capture.runs) all.push_back(work::kernel_table(*trace));
    return all;
  });
  Report report;
  report.profiled_run = first_run_with_work(capture);
  std::future<blame::RunProfile> profile;
  const auto count = static_cast<double>(capture.runs.size());
  for (std::size_t run = 0; run < capture.runs.size(); ++run) {
    const auto start_more = [&](const std::shared_ptr<const spans::Spans>& spans) {
      if (run == report.profiled_run)
        profile =
            std::async(analysis::launch_for(spans->trace()), [spans] { return blame::profile_of(*spans); });
      if (on_spans) on_spans(spans);
    };
    Analysis analysed = analysis::analyse(capture.runs[run], overrides,
                                          progress.part(run / count, (run + 1) / count), start_more);
    std::vector<StopwatchId> order = worst_first(analysed);
    report.runs.push_back({std::move(analysed), std::move(order)});
  }
  std::vector<std::vector<KernelRow>> kernels = tables.get();
  runs::ProfiledKernels profiled = runs::match_profiled_kernels(capture, kernels);
  report.profiled = std::move(profiled.matched);
  for (std::size_t run = 0; run < capture.runs.size(); ++run) {
    report.runs[run].kernels = std::move(kernels[run]);
    report.runs[run].unmatched_kernels = profiled.unmatched[run];
  }
  report.summary = summary_of(report.runs);
  if (profile.valid()) report.profile = profile.get();
  report.repeats = runs::analyse_repeats(runs_of(report));
  report.sweep = runs::analyse_sweep(runs_of(report));
  report.runs = with_modes(std::move(report.runs), report.repeats);
  for (cycles::KernelCounts& counts : cycles::kernel_counts(capture))
    report.cycles.push_back(reconcile(std::move(counts)));
  for (RunReport& run : report.runs) add_counted_cache_findings(run.analysis, report.cycles);
  report.experiments = runs::experiment_results(runs_of(report));
  return report;
}

runs::Runs runs_of(const Report& report) {
  runs::Runs all;
  for (const RunReport& run : report.runs) all.push_back(&run.analysis);
  return all;
}

std::vector<const Stopwatch*> worst_of_each(const Report& report) {
  const bool any_timeline = std::ranges::any_of(report.runs, has_timeline);
  std::map<std::string_view, std::size_t> places;
  std::vector<const Stopwatch*> worst;
  for (const RunReport& run : report.runs) {
    if (any_timeline && !has_timeline(run)) continue;
    for (const Stopwatch& stopwatch : run.analysis.stopwatches) {
      if (stopwatch.owner == Owner::library) continue;
      const auto [place, is_new] = places.try_emplace(stopwatch.id, worst.size());
      if (is_new) worst.push_back(&stopwatch);
      if (stopwatch.verdict > worst[place->second]->verdict) worst[place->second] = &stopwatch;
    }
  }
  return worst;
}

}  // namespace truelap::report
