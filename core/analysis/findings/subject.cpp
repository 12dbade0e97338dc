#include "core/analysis/findings/subject.h"

#include <algorithm>

#include "core/model/text.h"
#include "core/statistics/quantile.h"

namespace truelap::findings {
namespace {

/// A cause is the stopwatch's, and not a few readings', once one steady reading in this many has it.
constexpr int common_parts = 3;

Severity severity_for(Verdict verdict) {
  return verdict == Verdict::wrong   ? Severity::fault
         : verdict == Verdict::mixed ? Severity::cause
                                     : Severity::note;
}

}  // namespace

Signs signs_in(const verdicts::Readings& readings, const spans::Stopwatch& stopwatch) {
  Signs signs;
  for (const ReadingId id : stopwatch.readings) {
    const Reading reading = readings[id];
    for (const ledgers::TermInfo& info : ledgers::all_terms) {
      signs.largest[info.term] =
          std::max(signs.largest[info.term], std::chrono::abs(reading.ledger[info.term]));
    }
    const ledgers::Symptoms symptoms = reading.symptoms;
    signs.is_broken |= reading.failed || reading.value < 0ns || symptoms.failed_launch || symptoms.not_run ||
                       symptoms.fault || reading.is_hollow;
    signs.is_uncovered |= symptoms.unordered || reading.missed > 0ns;
    signs.longest = std::max(signs.longest, reading.value);
  }
  return signs;
}

std::optional<Finding> Subject::conclude(Severity most, Tally tally) const {
  if (tally.found.empty()) return std::nullopt;
  double total_found = 0;
  std::optional<std::pair<Duration, ReadingId>> in_typical;
  for (const auto& one : tally.found) {
    total_found += ns(one.first);
    if (one.second == stopwatch.typical) in_typical = one;
  }
  const bool counts =
      in_typical || common_parts * tally.steady_found >= tally.steady || most == Severity::fault;
  if (!counts && verdicts::tolerance_parts * total_found < tally.total) return std::nullopt;

  Finding finding{.readings = static_cast<std::uint32_t>(tally.found.size())};
  std::tie(finding.size, finding.evidence.reading) =
      in_typical ? *in_typical : statistics::quantile(tally.found, 50);
  const Reading shown = reading(finding);
  finding.basis = shown.ledger_basis == Basis::inferred ? Basis::inferred : Basis::measured;
  if (counts)
    finding.severity = std::min({most, severity_for(stopwatch.verdict), severity_for(shown.verdict)});
  return finding;
}

std::optional<Finding> Subject::where_spent(std::initializer_list<Term> terms) const {
  if (std::ranges::all_of(terms, [this](Term term) { return signs.largest[term] == 0ns; }))
    return std::nullopt;
  std::optional<Finding> finding =
      where(Severity::cause, [&](const Reading& each) -> std::optional<Duration> {
        const ledgers::Ledger& ledger = each.ledger;
        // What a first call, or a reading that missed most of its work, also holds is beside the point.
        if (!each.steady ||
            (verdicts::misses_most(each) && each.value < each.missed && !each.symptoms.staged) ||
            is_mostly_fixed_cost(calibration(), each) || each.is_hollow)
          return std::nullopt;
        Duration size{};
        for (const Term term : terms)
          size += ledger[term] - (term == Term::launch ? ledger.queued_gaps : 0ns);
        if (size > tolerance(each)) return size;
        const Duration largest =
            std::max({ledger[Term::backlog], ledger[Term::foreign], ledger[Term::setup],
                      ledger[Term::allocation], ledger[Term::unexplained],
                      ledger[Term::host] + ledger[Term::launch] + ledger[Term::wait] - ledger.queued_gaps});
        const bool is_too_long =
            each.verdict == Verdict::mixed && verdicts::excess_of(each) > tolerance(each);
        return is_too_long && size == largest ? std::optional(size) : std::nullopt;
      });
  if (finding) finding->evidence.interval = longest_stretch(finding->evidence.reading, terms);
  return finding;
}

std::optional<Finding> Subject::where_unawaited() const {
  if (stopwatch.makes_no_claim()) return std::nullopt;
  const auto where_it = [this](Severity most, auto holds) {
    return where(
        most, [&](const Reading& each) { return holds(each) ? std::optional(each.missed) : std::nullopt; });
  };
  std::optional<Finding> finding =
      where_it(Severity::cause, [](const Reading& each) { return each.symptoms.unawaited; });
  if (finding) finding->leads = true;
  if (!finding)
    finding = where_it(Severity::note,
                       [](const Reading& each) { return each.symptoms.unordered && each.own.kernels > 0; });
  if (finding) finding->with("by_luck", true);
  return finding;
}

Finding Subject::about_printed(std::uint32_t number) const {
  const printed::PrintedNumber& shown = all_printed[number];
  Finding finding{
      .basis = Basis::inferred,
      .readings = static_cast<std::uint32_t>(stopwatch.readings.size()),
      .evidence = {.reading = shown.reading == no_id ? stopwatch.typical : shown.reading, .printed = number}};
  return finding.with("printed", shown.text);
}

Finding Subject::about_typical(Duration size) const {
  return {.size = size,
          .readings = static_cast<std::uint32_t>(stopwatch.readings.size()),
          .evidence = {.reading = stopwatch.typical}};
}

Finding Subject::about_figure(std::uint32_t figure) const {
  const figures::Figure& shown = all_figures[figure];
  Finding finding = about_typical(0ns);
  finding.basis = Basis::inferred;
  finding.evidence.figure = figure;
  if (shown.of.series == shown.stopwatch && !shown.against)
    finding.evidence.reading = spans.stopwatches[shown.stopwatch].readings[shown.of.end - 1];
  return finding.with("printed", shown.text);
}

std::optional<Finding> Subject::about_fastest(numbers::Quantity quantity) const {
  std::uint32_t fastest = no_id;
  for (const std::uint32_t id : figures) {
    const std::optional<double> rate = all_figures[id].per_second(quantity);
    if (!rate || (fastest != no_id && rate <= all_figures[fastest].per_second(quantity))) continue;
    // A benchmark of the caches says so.
    const std::string line = lower_case(all_figures[id].label);
    const auto says = [&line](const char* word) { return line.find(word) != std::string::npos; };
    if (std::ranges::none_of(std::array{"cache", "l1", "l2", "shared", "smem", "register"}, says))
      fastest = id;
  }
  return fastest == no_id ? std::nullopt : std::optional(about_figure(fastest));
}

std::optional<bool> Subject::fits_in_cache(const spans::Reading& reading) const {
  const work::LiveMemory live = memory_during(reading);
  const std::optional<std::int64_t> cache = card_of(reading).l2_bytes;
  if (!cache || !live.is_known || live.device + live.managed == 0) return std::nullopt;
  return live.device + live.managed <= static_cast<double>(*cache);
}

OperationId Subject::main_kernel(const spans::Reading& reading) const {
  const work::Submissions& submitted = spans.submissions(reading);
  const work::Positions own = submitted.of_calls(reading.first_call, reading.end_call);
  const WorkId longest = submitted.longest_work(own);
  for (std::uint32_t at = own.end;
       longest != no_id && is_kernel_time(trace.works[longest].kind) && at-- > own.first;) {
    if (submitted[at].work == longest) return submitted.id(at);
  }
  return no_id;
}

OperationId Subject::most_missed_operation(const spans::Reading& reading) const {
  const work::Submissions& submitted = spans.submissions(reading);
  OperationId most_missed = no_id;
  Duration most{-1};
  submitted.find(
      submitted.of_calls(reading.first_call, reading.end_call),
      [&](Interval extent) { return extent.start < reading.window.start || extent.end > reading.window.end; },
      [&](std::uint32_t position) {
        const Interval interval = submitted[position].interval();
        const Duration outside = interval.length() - interval.clipped(reading.window).length();
        if (outside <= most) return;
        most = outside;
        most_missed = submitted.id(position);
      });
  return most_missed;
}

std::optional<Interval> Subject::longest_stretch(ReadingId id, std::initializer_list<Term> terms) const {
  constexpr std::uint32_t most_operations = 10'000;  // A millisecond's work, and enough to show a pattern.
  const Reading shown = readings[id];
  Interval part = shown.window;
  if (shown.own.operations() > most_operations)
    part.end = part.start + part.length() / (shown.own.operations() / most_operations);
  ledgers::WindowCutter cutter(*spans.index);
  cutter.choose(ledgers.window_of(shown));
  std::optional<Interval> longest;
  for (const ledgers::Segment& segment : cutter.segments(part)) {
    const bool is_wanted = std::find(terms.begin(), terms.end(), segment.term) != terms.end();
    if (is_wanted && (!longest || segment.interval.length() > longest->length())) longest = segment.interval;
  }
  return longest;
}

Finding& Subject::with_line_of(CallId call, Finding& finding) const {
  const FrameId line = hosts[trace.threads[trace.calls[call].thread].process].line_of(call);
  return line == no_id ? finding : finding.with("line", spans.sites->location_of(line));
}

Finding& Subject::with_line_of_interval(Finding& finding) const {
  const blame::HostTime& host = hosts[trace.threads[reading(finding).thread].process];
  const std::optional<blame::Piece> piece = host.main_piece(finding.evidence.interval.value_or(Interval{}));
  if (!piece) return finding;
  if (piece->cause == blame::Cause::gc) return finding.with("collecting", true);
  const blame::Citation citation = cite(spans, piece->place);
  if (citation.at) finding.with("line", *citation.at);
  return citation.after ? finding.with("after_line", *citation.after) : finding;
}

std::string Subject::name_of_operation(OperationId operation) const {
  return short_name(demangle(trace.names[trace.work_of(operation).name]));
}

}  // namespace truelap::findings
