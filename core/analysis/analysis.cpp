#include "core/analysis/analysis.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/verdicts/partners.h"
#include "core/model/text.h"

namespace truelap::analysis {

std::launch launch_for(const Trace& trace) {
  return trace.calls.is_paged() ? std::launch::async | std::launch::deferred : std::launch::deferred;
}

Analysis analyse(std::shared_ptr<const Trace> trace, const spans::Overrides& overrides,
                 const Progress& progress, const OnSpans& on_spans) {
  const auto index = std::make_shared<const work::RunIndex>(trace);
  progress(0.25);
  // Finding the spans takes one core, and the ledgers need this next.
  const auto tree = std::async(launch_for(*trace), [&index] { index->prepare_totals(); });
  const numbers::OutputNumbers output = numbers::scan_output(*trace);
  const auto spans = std::make_shared<const spans::Spans>(spans::find_spans(index, output, overrides));
  if (on_spans) on_spans(spans);
  const auto ledgers =
      std::make_shared<const ledgers::Ledgers>(ledgers::account_for(spans, progress.part(0.5, 0.85)));
  std::vector<PrintedNumber> printed = printed::trace_numbers(*ledgers, output);
  const verdicts::Verdicts verdicts = verdicts::judge(ledgers, output, printed);
  progress(0.9);
  std::vector<Figure> figures = figures::trace_figures(verdicts, output, printed);
  std::vector<Stopwatch> stopwatches = findings::examine(verdicts, printed, figures);

  std::vector<Notice> notices = spans->notices;
  Duration earlier_work{};
  for (ProcessId process = 0; process < trace->processes.size(); ++process)
    earlier_work = std::max(earlier_work, index->unseen(process).length() - index->paused(process).length());
  if (earlier_work > 0ns) {
    notices.push_back(
        {"earlier-work",
         fmt::format(
             "Work that was submitted while recording was off seems to have run on for {}. It was not "
             "traced, so a reading that waits for it has that time as unexplained.",
             format_duration(earlier_work))});
  }
  if (output.is_cut_short) {
    notices.push_back(
        {"long-output", fmt::format("Only the first {} of the output were matched to readings.",
                                    counted(numbers::most_output_numbers, "number", "numbers"))});
  }
  std::string text = numbers::joined_output(*trace);
  return {std::move(trace),   std::move(text),    std::move(stopwatches), verdicts.readings,
          std::move(printed), std::move(figures), std::move(notices),     ledgers};
}

ReadingId partner_of(const Analysis& analysis, ReadingId reading) {
  const StopwatchId partner = analysis.stopwatches[analysis.readings[reading].stopwatch].partner;
  return partner == no_id
             ? no_id
             : verdicts::reading_of_partner(analysis.readings, reading, analysis.stopwatches[partner]);
}

std::vector<StopwatchId> worst_first(const Analysis& analysis) {
  std::vector<std::tuple<int, Duration, StopwatchId>> ranks;
  for (StopwatchId id = 0; id < analysis.stopwatches.size(); ++id) {
    const Stopwatch& stopwatch = analysis.stopwatches[id];
    if (stopwatch.owner == Owner::library) continue;
    const Reading typical = analysis.readings[stopwatch.typical];
    // A doubtful pair is the least use to look at, and some timers are mixed by their nature.
    const bool is_as_meant =
        stopwatch.verdict == Verdict::mixed && (stopwatch.whole_program || stopwatch.times_submission);
    const int badness = stopwatch.confidence == Confidence::low ? -2
                        : is_as_meant
                            ? -1
                            : 2 * static_cast<int>(stopwatch.verdict) +
                                  (stopwatch.verdict == Verdict::mixed && stopwatch.leading() != nullptr);
    // Without lines, their order in the program is how a reader finds them.
    const Duration at_stake = stopwatch.verdict == Verdict::sound || stopwatch.lacks_lines()
                                  ? 0ns
                                  : std::chrono::abs(typical.value - typical.own.busy);
    ranks.emplace_back(-badness, -at_stake, id);
  }
  std::sort(ranks.begin(), ranks.end());
  std::vector<StopwatchId> order;
  order.reserve(ranks.size());
  for (const auto& rank : ranks) order.push_back(std::get<StopwatchId>(rank));
  return order;
}

}  // namespace truelap::analysis
