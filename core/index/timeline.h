#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/analysis/analysis.h"
#include "core/index/detail.h"
#include "core/index/stack.h"
#include "core/model/progress.h"
#include "core/model/trace.h"

namespace truelap::index {

/// The lanes of what a run observed. It needs no analysis, so it can be shown first.
struct Timeline {
  std::shared_ptr<const Trace> trace;
  Interval extent;
  std::vector<Stack> operations;                       ///< By stream.
  std::vector<Stack> calls;                            ///< By thread.
  std::vector<Stack> ranges;                           ///< By thread.
  std::vector<Stack> overheads;                        ///< By thread.
  std::vector<Stack> migrations;                       ///< By process.
  std::vector<std::vector<std::uint32_t>> conditions;  ///< By device: its rows of `Trace::conditions`.
  std::vector<std::string> names;                      ///< `Trace::names`, demangled.
  std::shared_ptr<const Detail> call_detail;           ///< Null unless the table is in pages.
  std::shared_ptr<const Detail> operation_detail;

  // For what is drawn, these read no page that drawing it did not need.
  ApiId api_of(CallId id) const { return call_detail ? call_detail->what_of(id) : trace->calls[id].api; }
  WorkId work_of(OperationId id) const {
    return operation_detail ? operation_detail->what_of(id) : trace->operations[id].work;
  }
};

/// The pages that a view of this stretch needs to be drawn exactly, and that have not been read.
class LackingDetail {
 public:
  LackingDetail(const Timeline& timeline, Interval view);
  bool empty() const { return pages_.empty(); }
  /// Takes a tenth of a second at most, on every core. The timeline may have gone by then.
  void load() const;

 private:
  std::vector<std::pair<std::shared_ptr<const Detail>, std::size_t>> pages_;
};

/// O(n), on two threads; for tables in pages, linear in their outlines.
Timeline index_timeline(std::shared_ptr<const Trace> trace, const Progress& progress = {});

/// The lanes of a run's readings. It cannot be copied or moved, since its lanes refer to its own columns.
class ReadingLanes {
 public:
  /// O(n log n).
  explicit ReadingLanes(const Analysis& analysis);
  ReadingLanes(const ReadingLanes&) = delete;
  ReadingLanes& operator=(const ReadingLanes&) = delete;

  /// Of the user's stopwatches.
  const Stack& stack(ThreadId thread, StopwatchKind kind) const;
  const Stack& library_stack(ThreadId thread) const { return library_[thread]; }
  /// The thread's ranges that are no readings.
  const Stack& untimed_ranges(ThreadId thread) const { return untimed_[thread]; }
  /// A lane of just these readings.
  Lane lane_of(const std::vector<ReadingId>& readings) const;

 private:
  std::vector<Time> starts_;
  std::vector<Time> ends_;
  std::vector<Stack> stacks_;
  std::vector<Stack> library_;
  std::vector<Stack> untimed_;
};

Mark mark_of(StopwatchKind kind);
Item operation_item(const Trace& trace, OperationId operation);
Item call_item(const Trace& trace, CallId call);
Item reading_item(const Analysis& analysis, ReadingId reading);

/// A reading's window together with its own work, wherever that ran.
Interval reach_of(const Reading& reading);

/// The first operation that `call` submitted, or no_id. Linear in the operations queued ahead of it.
OperationId operation_of_call(const Trace& trace, CallId call);

/// Whether more than `most` operations start in `interval`. O(log n); for a wide one it reads no page.
bool has_more_operations(const Trace& trace, Interval interval, std::size_t most);

}  // namespace truelap::index
