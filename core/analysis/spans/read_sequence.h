#pragma once

#include <span>
#include <vector>

#include "core/analysis/spans/sites.h"
#include "core/analysis/work/call_lists.h"

namespace truelap::spans {

/// The reads of one clock by one thread, grouped by the place that made them.
struct ReadSequence {
  struct Read {
    ClockReadId id = 0;
    CallId next_call = 0;  ///< The first CUDA call, of any thread, after it.
    std::uint32_t place = 0;
  };
  struct Place {
    SiteId site = no_id;
    std::vector<std::uint32_t> reads;  ///< Positions in `reads`.
    bool is_polling = false;           ///< It mostly follows itself, with no work submitted between.
  };

  ThreadId thread = 0;
  ClockId clock = 0;
  bool is_time_of_day = false;  ///< Such reads may be stamps.

  /// The thread, and those of its process that read no clock and so may work for it.
  std::vector<ThreadId> workers;
  std::vector<Read> reads;
  std::vector<Place> places;  ///< In order of first read.

  /// The calls of `workers` between two positions of `reads`.
  std::size_t count(const work::CallLists& calls, work::CallList list, std::uint32_t from,
                    std::uint32_t to) const {
    return calls.count(list, workers, reads[from].next_call, reads[to].next_call);
  }
};

/// Leaves out the reads that are set aside.
std::vector<ReadSequence> read_sequences(const Trace& trace, const Sites& sites,
                                         const work::CallLists& calls);

/// A start and a stop, as positions in `ReadSequence::reads`.
struct ReadPair {
  std::uint32_t start = 0;
  std::uint32_t stop = 0;
};

/// Pairs the first `limit` reads at `stop` each with the last read at `start` before it. A start serves once,
/// unless most would otherwise go without, as in "time since we began": then `shares_start` is set.
struct PairedReads {
  std::vector<ReadPair> pairs;
  bool shares_start = false;
};
PairedReads pair_reads(const ReadSequence& sequence, std::uint32_t start, std::uint32_t stop,
                       std::size_t limit = SIZE_MAX);

}  // namespace truelap::spans
