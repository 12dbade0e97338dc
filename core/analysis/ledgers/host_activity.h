#pragma once

#include <span>
#include <vector>

#include "core/analysis/ledgers/ledger.h"
#include "core/analysis/work/run_index.h"

namespace truelap::ledgers {

/// What some threads were doing, where the trace has evidence of it: set-up, allocation, the tracer's work
/// and waiting. Disjoint and in order; `Term::unexplained` is a wait that lasted past its cap.
class HostActivity {
 public:
  /// It goes by pieces, on every core.
  HostActivity(const work::RunIndex& index, std::span<const ThreadId> threads,
               Interval wanted = {earliest_time, latest_time});

  std::size_t size() const { return starts_.size(); }
  Time start(std::size_t at) const { return time_at(starts_[at]); }
  Segment operator[](std::size_t at) const {
    return {{start(at), start(at) + Duration(lengths_[at])}, static_cast<Term>(terms_[at])};
  }
  /// The first segment that ends after `time`, or the size.
  std::size_t first_reaching(Time time) const {
    const std::size_t next = starts_.place_of(ns(time));
    return next > 0 && (*this)[next - 1].interval.end > time ? next - 1 : next;
  }

 private:
  PackedList<std::int64_t, PackedInts::Trend::rising> starts_;
  PackedList<std::int64_t, PackedInts::Trend::level> lengths_, terms_;
};

}  // namespace truelap::ledgers
