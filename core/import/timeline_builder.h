#pragma once

// What the importers of timelines share: profilers built on CUPTI tie an operation, event or wait to its call
// by a correlation id, and list them in no useful order.

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/import/importers.h"
#include "core/model/trace_builder.h"

namespace truelap::importers {

/// Nanoseconds on the source's own clock.
struct SourceSpan {
  std::int64_t start = 0;
  std::int64_t end = 0;
};

/// Names a call.
struct Correlation {
  ProcessId process = 0;
  std::uint32_t id = 0;  ///< 0: no call.
  std::uint64_t key() const { return std::uint64_t{process} << 32 | id; }
};

class TimelineBuilder : public TraceBuilder {
 public:
  enum class Zero : std::uint8_t {
    start_of_run,  ///< Times are kept as they are.
    long_ago,      ///< Times are moved to start at zero; 0, far from the rest, marks an unfinished record.
  };
  TimelineBuilder(std::string tool, Zero zero);

  /// Adds a device, named by its number, if it is new.
  DeviceId device(std::int64_t number);
  /// From "Tesla K20m (0)", or a name cut short with no number. no_id if it is empty.
  DeviceId device_named(std::string_view text);
  EventId event(ProcessId process, std::int64_t number);

  void reserve_calls(std::size_t more);
  void reserve_operations(std::size_t more);

  /// A row whose span is impossible is counted as lost.
  void add_call(SourceSpan span, ThreadId thread, ApiId api, std::int64_t result, Correlation correlation);
  void add_operation(SourceSpan span, StreamId stream, WorkId work, Correlation correlation);
  void add_range(SourceSpan span, ThreadId thread, NameId name);
  void add_overhead(SourceSpan span, ThreadId thread, OverheadKind kind);
  /// Gives a call its stream and event (either may be no_id), and an event record its time on the GPU.
  void add_arguments(Correlation correlation, StreamId stream, EventId event, std::int64_t stamp = 0);
  /// For a file in which equal ids name different calls.
  void forget_correlations() { calls_.clear(); }

  void note(std::string id, std::string message) {
    draft().notices.push_back({std::move(id), std::move(message)});
  }

  /// `unix_ns` is the wall-clock time at the zero of the source's clock. O(n log n).
  Imported finish(std::optional<std::int64_t> unix_ns) &&;

 private:
  struct Arguments {
    Correlation correlation;
    StreamId stream;
    EventId event;
    std::int64_t stamp;
  };

  bool is_possible(SourceSpan span) const;
  template <class Retry>
  bool accept(SourceSpan span, Retry retry);
  void settle_doubtful_rows();
  CallId find_call(std::uint64_t key);
  void link();
  void flag_calls_without_work();
  std::int64_t move_to_zero();

  Zero zero_;
  std::vector<std::pair<std::uint64_t, CallId>> calls_;
  std::size_t last_found_ = 0;
  std::vector<std::uint64_t> operation_keys_;
  std::vector<Arguments> arguments_;
  std::map<std::int64_t, DeviceId> devices_;
  std::map<std::string, DeviceId> named_devices_;
  std::map<std::pair<ProcessId, std::int64_t>, EventId> events_;
  std::uint64_t lost_ = 0;
  bool doubts_zero_ = zero_ == Zero::long_ago;
  std::vector<std::function<void()>> doubtful_;  ///< Each adds a row that starts at or before 0.
  std::int64_t first_start_ = INT64_MAX;
};

}  // namespace truelap::importers
