#pragma once

// The steps that turn one process's logs into rows, and what they share.

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "capture/launch/correlations.h"
#include "capture/launch/log_parser.h"
#include "capture/launch/site_resolver.h"
#include "core/model/trace_builder.h"

namespace truelap::launch {

/// A stamp of the spool on the trace's clock. A wild one is pulled into range.
inline Time time_in_run(const records::Control& control, std::int64_t stamp) {
  const auto since = static_cast<std::uint64_t>(stamp) - static_cast<std::uint64_t>(control.zero);
  return std::clamp(time_at(static_cast<std::int64_t>(since)), earliest_time, latest_time);
}

/// Finished work is in the spool after this long: two rounds of the recorder's thread, and some slack.
constexpr Duration settling_time = 250ms;

/// What a log's ids stand for in the trace.
class Definitions {
 public:
  explicit Definitions(const Log& log) : most_(log.size()) {}

  void set(std::uint32_t id, records::Type type, std::uint32_t value) {
    if (id > most_) return;
    if (id >= entries_.size()) entries_.resize(id + std::size_t{1});
    entries_[id] = {type, value};
  }
  /// no_id unless a record of this type defined it.
  std::uint32_t get(std::uint32_t id, records::Type type) const {
    return id < entries_.size() && entries_[id].first == type ? entries_[id].second : no_id;
  }

 private:
  std::size_t most_;
  std::vector<std::pair<records::Type, std::uint32_t>> entries_;
};

/// One process between a fork or exec and its end or next exec.
struct SpooledProcess {
  struct Note {
    records::Topic topic;
    Time time;
    std::int64_t value;
    std::string text;
  };
  struct Life {
    Time from;
    records::Object object;
    std::vector<std::uint64_t> events;  ///< That a graph records.
    std::uint32_t kernels = 0;          ///< Of a graph.
  };

  const records::Control& control;
  std::vector<Log> logs;

  // From `survey`.
  std::vector<Note> notes;  ///< In order of time.
  std::map<std::uint32_t, Device> described_devices;
  std::unordered_map<std::uint64_t, std::vector<Life>> lives;  ///< By handle, in order of time.
  std::vector<Interval> pauses;                                ///< Disjoint and in order.
  std::size_t call_count = 0;
  std::size_t operation_count = 0;
  bool has_ranges = false;
  bool has_stamps = false;
  bool damaged = false;

  // From `add_host_rows`.
  ProcessId id = 0;
  CallId first_call = 0;
  Correlations correlations;
  std::map<std::int64_t, ThreadId> threads;  ///< By tid; only those with rows.
  std::map<std::uint32_t, DeviceId> devices;

  std::map<CallId, std::vector<EventId>> graph_events;  ///< That each launch records, oldest first.

  bool has_graph_launches = false;
  bool has_launch_failure = false;
  std::optional<Time> confused_from;  ///< The first of two launches with one correlation.
  std::unordered_map<CallId, std::uint32_t> graph_kernels;  ///< Of the first launch of each graph.

  std::vector<std::pair<CallId, records::Prefetch>> prefetches;

  // From `add_gpu_rows`.
  OperationId first_operation = 0;

  Time time(std::int64_t stamp) const { return time_in_run(control, stamp); }
  Interval interval(std::int64_t start, std::int64_t end) const {
    return {time(start), std::max(time(start), time(end))};
  }
  /// Its last stretch ended early enough for the work of it to be saved, however the process ended.
  bool outlived_recording() const {
    return control.ended != records::never && !pauses.empty() && pauses.back().end == latest_time &&
           pauses.back().start <= time(control.ended) - settling_time;
  }
  bool is_within_pause(Interval span) const;
  /// The latest note on a topic, or null.
  const Note* latest(records::Topic topic) const;
  DeviceId device(std::uint32_t number, Trace& draft);
};

/// Collects what any thread may refer to.
void survey(SpooledProcess& process);

/// Calls, readings and clock reads. Event ids continue from `next_event`.
void add_host_rows(SpooledProcess& process, TraceBuilder& builder, ModuleFiles& modules, EventId& next_event);

void add_ranges(SpooledProcess& process, TraceBuilder& builder);

/// Of the threads that have host rows.
void add_samples(SpooledProcess& process, TraceBuilder& builder);
/// Operations and overheads.
void add_gpu_rows(SpooledProcess& process, TraceBuilder& builder);

/// Those of a prefetch become its operations.
void add_migrations(SpooledProcess& process, TraceBuilder& builder);

void add_allocations(const SpooledProcess& process, Trace& draft);
void add_event_stamps(SpooledProcess& process, Trace& draft);

constexpr const char* unfinished_notice = "work-unfinished";

/// Gaps and notices for whatever the process did that the trace lacks.
void add_losses(const SpooledProcess& process, Trace& draft);

ThreadId thread_of(SpooledProcess& process, const Log& log, TraceBuilder& builder);

/// Adds the notice unless the draft has one with its id.
void add_notice(Trace& draft, std::string id, std::string message);

}  // namespace truelap::launch
