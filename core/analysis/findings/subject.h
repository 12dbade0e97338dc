#pragma once

#include <initializer_list>

#include <cmath>
#include "core/analysis/blame/citation.h"
#include "core/analysis/figures/figures.h"
#include "core/analysis/findings/finding.h"
#include "core/analysis/printed/printed_numbers.h"
#include "core/analysis/verdicts/rules.h"
#include "core/analysis/work/card.h"
#include "core/analysis/work/conditions.h"
#include "core/analysis/work/memory.h"

namespace truelap::findings {

// The words that detectors are written in.
using ledgers::Term;
using spans::Basis;
using spans::ReadingId;
using spans::StopwatchKind;
using verdicts::Reading;
using verdicts::Verdict;
using work::CallList;

/// Something is a cause of a reading from one part of it in this many.
constexpr int cause_parts = 10;

/// What any reading of a stopwatch has. It spares most detectors a pass over a million readings.
struct Signs {
  ledgers::Ledger largest;  ///< Of each term, without its sign.
  bool is_broken = false;   ///< It failed or is negative, or a launch or kernel in it failed or did not run,
                            ///< or it is hollow.
  bool is_uncovered = false;  ///< It missed work, or did not wait for all of it.
  Duration longest{};
};

Signs signs_in(const verdicts::Readings& readings, const spans::Stopwatch& stopwatch);

/// A judged stopwatch, with what a detector needs to examine it.
struct Subject {
  const verdicts::Readings& readings;
  const ledgers::Ledgers& ledgers;
  const spans::Spans& spans;
  const Trace& trace;
  const work::ConditionIndex& conditions;
  const std::vector<blame::HostTime>& hosts;
  const verdicts::Stopwatch& stopwatch;
  Signs signs;
  Duration step{};  ///< The timer's, as far as the run shows it; zero if it does not.
  const std::vector<printed::PrintedNumber>& all_printed;
  std::vector<std::uint32_t> printed;  ///< Its own among those.
  const std::vector<figures::Figure>& all_figures;
  const std::vector<std::uint32_t>& figures;

  /// Starts a finding from the readings for which `size_in` gives the size of a cause. `most` is its severity
  /// if it explains the verdict. A few odd readings make a note; unless `most` is a fault, only if they move
  /// the stopwatch's total by more than the tolerance.
  template <class SizeIn>
  std::optional<Finding> where(Severity most, SizeIn size_in) const {
    Tally tally;
    for (const ReadingId id : stopwatch.readings) {
      const Reading each = readings[id];
      tally.steady += each.steady;
      tally.total += ns(each.window.length());
      if (const std::optional<Duration> size = size_in(each)) {
        tally.found.emplace_back(*size, id);
        tally.steady_found += each.steady;
      }
    }
    return conclude(most, std::move(tally));
  }
  /// The same for time in some terms of the ledger, where that is beyond tolerance or is what made it
  /// `mixed`.
  std::optional<Finding> where_spent(std::initializer_list<Term> terms) const;
  /// The same for work that nothing orders before the stop, and that ended in time all the same.
  std::optional<Finding> where_unawaited() const;

  /// Starts a note on one of its printed numbers.
  Finding about_printed(std::uint32_t number) const;
  Finding about_figure(std::uint32_t figure) const;
  /// The same for the highest rate that it prints of the card's memory or arithmetic, if there is one.
  std::optional<Finding> about_fastest(numbers::Quantity quantity) const;
  /// Starts a note on all its readings.
  Finding about_typical(Duration size) const;

  Reading reading(const Finding& finding) const { return readings[finding.evidence.reading]; }
  Reading typical() const { return readings[stopwatch.typical]; }
  const work::Team& team(const spans::Reading& reading) const { return spans.teams[reading.team]; }
  const work::CallLists& calls() const { return spans.index->calls(); }
  const work::Calibration& calibration() const { return spans.index->calibration(); }
  Duration tolerance(const spans::Reading& reading) const {
    return verdicts::tolerance_of(calibration(), reading);
  }
  work::GpuState state_during(const spans::Reading& reading) const {
    return conditions.during(device_of(trace, reading), reading.window);
  }
  work::Card card_of(const spans::Reading& reading) const {
    const DeviceId device = device_of(trace, reading);
    return device == no_id ? work::Card{} : work::card_of(trace.devices[device]);
  }
  work::LiveMemory memory_during(const spans::Reading& reading) const {
    return work::live_memory(trace, trace.threads[reading.thread].process, reading.window);
  }
  /// Whether all that its kernels could touch fits in L2, if that is known.
  std::optional<bool> fits_in_cache(const spans::Reading& reading) const;
  /// Its own; of a very long reading, the first.
  template <class Visit>
  void for_each_operation(const spans::Reading& reading, Visit visit) const {
    constexpr std::uint32_t enough = 10'000;
    const work::Submissions& submitted = spans.submissions(reading);
    const work::Positions own = submitted.of_calls(reading.first_call, reading.end_call);
    for (std::uint32_t at = own.first; at < own.end && at - own.first < enough; ++at) visit(submitted[at]);
  }
  /// The last launch of the kernel or graph that takes most of its time, or no_id.
  OperationId main_kernel(const spans::Reading& reading) const;
  /// The own operation with the most time outside a reading that missed some.
  OperationId most_missed_operation(const spans::Reading& reading) const;
  /// Of these terms; in a very long reading, near its start.
  std::optional<Interval> longest_stretch(ReadingId id, std::initializer_list<Term> terms) const;

  /// Adds the user's line behind a call, or behind most of the finding's interval, if the capture has one.
  Finding& with_line_of(CallId call, Finding& finding) const;
  Finding& with_line_of_interval(Finding& finding) const;
  const std::string& api_name(CallId call) const { return trace.apis[trace.calls[call].api].name; }
  std::string name_of_operation(OperationId operation) const;

  struct Tally {
    std::vector<std::pair<Duration, ReadingId>> found;
    std::size_t steady = 0;
    std::size_t steady_found = 0;
    double total = 0;
  };
  std::optional<Finding> conclude(Severity most, Tally tally) const;
};

/// The catalogue fills in the finding's id.
using Detector = std::optional<Finding>(const Subject& subject);

}  // namespace truelap::findings
