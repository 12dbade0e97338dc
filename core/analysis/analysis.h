#pragma once

#include <future>
#include "core/analysis/findings/findings.h"
#include "core/analysis/work/kernel_table.h"

namespace truelap {

// The words of a finished analysis. Every later layer speaks them; a stage names an earlier stage's in full.
using figures::Figure;
using findings::Evidence;
using findings::Finding;
using findings::Severity;
using findings::Stopwatch;
using ledgers::all_terms;
using ledgers::Ledger;
using ledgers::ReadingDetail;
using ledgers::Segment;
using ledgers::Term;
using ledgers::TermInfo;
using numbers::Statistic;
using printed::PrintedNumber;
using spans::Basis;
using spans::Confidence;
using spans::Location;
using spans::Owner;
using spans::Pairing;
using spans::ReadingId;
using spans::StopwatchId;
using spans::StopwatchKind;
using verdicts::Reading;
using verdicts::Verdict;
using work::KernelRow;

namespace analysis {

/// What all the stages made of one run.
struct Analysis {
  std::shared_ptr<const Trace> trace;
  std::string output;                  ///< The program's output, joined.
  std::vector<Stopwatch> stopwatches;  ///< In order of first reading.
  verdicts::Readings readings;
  std::vector<PrintedNumber> printed;
  std::vector<Figure> figures;
  std::vector<Notice> notices;
  std::shared_ptr<const ledgers::Ledgers> ledgers;

  const spans::Spans& spans() const { return *ledgers->spans; }
  const work::Calibration& calibration() const { return spans().index->calibration(); }
};

/// For work on a run beside other work: a small run is not worth a thread.
std::launch launch_for(const Trace& trace);

/// Hears of a run's spans as soon as they are known, to start what needs no more beside the later stages.
using OnSpans = std::function<void(const std::shared_ptr<const spans::Spans>&)>;

/// Finds the run's stopwatches and accounts for each reading. O(n log n).
Analysis analyse(std::shared_ptr<const Trace> trace, const spans::Overrides& overrides = {},
                 const Progress& progress = {}, const OnSpans& on_spans = {});

/// The detail of the part of a reading that touches `visible`. Linear in the operations there; thread-safe.
inline ReadingDetail detail_of(const Analysis& analysis, ReadingId reading,
                               Interval visible = {earliest_time, latest_time}) {
  return detail_of(*analysis.ledgers, reading, visible);
}

/// The reading of the partner stopwatch that times the same work, or no_id.
ReadingId partner_of(const Analysis& analysis, ReadingId reading);

/// The user's, worst verdict first; ties by the time at stake.
std::vector<StopwatchId> worst_first(const Analysis& analysis);

}  // namespace analysis

using analysis::Analysis;

}  // namespace truelap
