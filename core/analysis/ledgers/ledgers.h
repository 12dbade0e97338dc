#pragma once

#include "core/analysis/ledgers/window_cutter.h"
#include "core/analysis/spans/spans.h"
#include "core/model/progress.h"

namespace truelap::ledgers {

/// What the calls inside a reading show, apart from its ledger.
struct Symptoms {
  bool failed_launch : 1 = false;
  bool not_run : 1 = false;    ///< A launch went into a stream capture, or replayed an empty graph.
  bool none_ran : 1 = false;   ///< That goes for all its launches.
  bool fault : 1 = false;      ///< A kernel had died by the time that it was taken.
  bool unordered : 1 = false;  ///< Nothing made the stop come after all own work.
  bool unawaited : 1 = false;  ///< That goes for kernels that are a tenth of the work or more.
  bool outran : 1 = false;     ///< And most of its kernel time was still to run.
  bool staged : 1 =
      false;  ///< It goes only for a blocking copy to the device, which returns once it is staged.
  bool queue_full : 1 = false;  ///< A full launch queue blocked the thread.
  bool paused : 1 = false;      ///< Recording was off, as asked, for a part of it.
};

/// Where a reading's time went.
struct Account {
  Ledger ledger;      ///< Empty if the reading failed.
  Duration missed{};  ///< The busy time of own work outside the window.
  work::OwnWork own;
  /// `unavailable`: the capture lacks work that ran. The ledger still sums, but `own` and `missed` are
  /// unknown.
  spans::Basis ledger_basis = spans::Basis::measured;
  Symptoms symptoms;

  bool has_ledger() const { return ledger_basis != spans::Basis::unavailable; }
};

struct Reading : spans::Reading, Account {};

struct Ledgers {
  std::shared_ptr<const spans::Spans> spans;
  JoinedRows<Reading, SharedRows<spans::Reading>, Account> readings;
  std::shared_ptr<const std::vector<Books>> books;  ///< By team.

  /// The reading as something that a WindowCutter cuts.
  Window window_of(const spans::Reading& reading) const;
};

/// O(log n) a reading, on every core.
Ledgers account_for(std::shared_ptr<const spans::Spans> spans, const Progress& progress);

/// What a view needs to draw one reading.
struct ReadingDetail {
  std::vector<Segment> segments;        ///< In order, without holes.
  std::vector<OperationId> operations;  ///< Own work, in order of submission.
  std::vector<Interval> missed;         ///< Disjoint and in order.
};

/// The detail of the part of a reading that touches `visible`. Linear in the operations there; thread-safe.
ReadingDetail detail_of(const Ledgers& ledgers, spans::ReadingId reading, Interval visible);

}  // namespace truelap::ledgers
