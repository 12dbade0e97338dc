#include "core/analysis/work/stream_order.h"

#include <map>
#include <unordered_map>

#include "core/statistics/quantile.h"

namespace truelap::work {
namespace {

/// A time for each stream that spreads along the ordering rules. `Pick` chooses the time that binds.
template <class Pick>
class StreamTimes {
 public:
  StreamTimes(const Trace& trace, Time initial) : streams_(trace.streams), times_(streams_.size(), initial) {
    std::map<std::tuple<ProcessId, DeviceId, std::uint32_t>, std::size_t> ids;
    for (const Stream& stream : streams_) {
      context_of_.push_back(
          ids.try_emplace({stream.process, stream.device, stream.context}, ids.size()).first->second);
    }
    contexts_.assign(ids.size(), {initial, initial, initial});
  }

  /// Of everything that is ordered with a new item in `stream`.
  Time ordered_with(StreamId stream) const {
    const Context& context = contexts_[context_of_[stream]];
    if (streams_[stream].kind == StreamKind::legacy) return pick_(times_[stream], context.blocking);
    return blocks(stream) ? pick_(times_[stream], context.legacy) : times_[stream];
  }
  Time of_stream(StreamId stream) const { return times_[stream]; }
  Time of_context(StreamId stream) const { return contexts_[context_of_[stream]].all; }

  void add(StreamId stream, Time time) {
    Context& context = contexts_[context_of_[stream]];
    times_[stream] = pick_(times_[stream], time);
    context.all = pick_(context.all, time);
    if (streams_[stream].kind == StreamKind::legacy) context.legacy = pick_(context.legacy, time);
    if (blocks(stream)) context.blocking = pick_(context.blocking, time);
  }

 private:
  struct Context {
    Time all, legacy, blocking;
  };

  bool blocks(StreamId stream) const {
    return streams_[stream].kind == StreamKind::blocking || streams_[stream].kind == StreamKind::per_thread;
  }

  const std::vector<Stream>& streams_;
  std::vector<Time> times_;
  std::vector<std::size_t> context_of_;
  std::vector<Context> contexts_;
  Pick pick_;
};

struct Later {
  Time operator()(Time a, Time b) const { return std::max(a, b); }
};
struct Sooner {
  Time operator()(Time a, Time b) const { return std::min(a, b); }
};

bool took_effect(const Call& call) {
  return call.result == 0 && (call.flags & call_flag::captured) == 0;
}

/// More change no median, and a long run has one for each launch.
constexpr std::size_t most_latencies = 1'000'000;

Calibration calibrate(const std::vector<Duration>& launches, const std::vector<Duration>& wakes) {
  // Of a Hopper card under Linux, for a run that shows none.
  constexpr Duration usual_launch = 10us, usual_wake = 5us;
  // Latencies have long tails, so a limit is a few times the run's median...
  constexpr int medians_in_cap = 4, medians_in_fixed_cost = 3;
  // ...kept in a range, so that a run of stalls cannot excuse itself. A thread that slept wakes more slowly.
  constexpr Duration least_cap = 30us, most_launch_cap = 100us, most_wait_cap = 200us;
  constexpr Duration least_fixed_cost = 15us, most_fixed_cost = 30us;
  const Duration launch = launches.empty() ? usual_launch : statistics::median_of(launches);
  const Duration wake = wakes.empty() ? usual_wake : statistics::median_of(wakes);
  return {
      .launch_cap = std::clamp(medians_in_cap * launch, least_cap, most_launch_cap),
      .wait_cap = std::clamp(medians_in_cap * wake, least_cap, most_wait_cap),
      .fixed_cost = std::clamp(medians_in_fixed_cost * (launch + wake), least_fixed_cost, most_fixed_cost)};
}

}  // namespace

StreamOrder::StreamOrder(const Trace& trace, const ByCall& by_call) : assurances_(trace.processes.size()) {
  look_forward(trace, by_call);
  look_back(trace, by_call);
}

void StreamOrder::look_forward(const Trace& trace, const ByCall& by_call) {
  StreamTimes<Later> done(trace, earliest_time);
  StreamTimes<Later> recorded(trace, earliest_time);
  std::unordered_map<EventId, std::size_t> last_record;
  std::vector<std::vector<Assurance>> assurances(trace.processes.size());
  std::vector<Duration> launch_latencies;
  std::vector<Duration> wake_latencies;
  // A launch that returns after its kernel has ended waited for it, unless the kernel is short enough to
  // outrun it.
  constexpr Duration longest_outrun = 200us;
  const bool launches_block =
      std::ranges::count(trace.info.environment,
                         std::pair<std::string, std::string>("CUDA_LAUNCH_BLOCKING", "1")) > 0;

  std::uint32_t next = 0;
  IdList::Reader operations(by_call.operations), calls(by_call.calls);
  Operations::Reader<&Operation::start, &Operation::end, &Operation::stream> rows(trace.operations);
  const auto call_at = [&](std::uint32_t at) { return at < by_call.size() ? calls[at] : no_id; };
  CallId next_with_work = call_at(0);
  trace.calls.scan<&Call::api>([&](CallId id, const Call& scanned) {
    const ApiKind kind = trace.apis[scanned.api].kind;
    const auto assure = [&](Time time) {
      const Call call = trace.calls[id];
      // A wait that succeeded is proof, even if the two clocks put the work's end a little after its return.
      if (time > call.end && !waits(kind) && !queries(kind)) return;
      if (waits(kind) && time > call.start && wake_latencies.size() < most_latencies)
        wake_latencies.push_back(call.end - time);
      std::vector<Assurance>& list = assurances[trace.threads[call.thread].process];
      if (list.empty() || time > list.back().done || call.end < list.back().since)
        list.push_back({call.end, time});
    };

    for (; next_with_work == id; next_with_work = call_at(++next)) {
      const Operation operation = rows[operations[next]];
      if (kind == ApiKind::launch && launch_latencies.size() < most_latencies) {
        if (const Time asked = trace.calls[id].start; done.of_context(operation.stream) < asked)
          launch_latencies.push_back(operation.start - asked);
      }
      if (kind == ApiKind::launch && (launches_block || operation.interval().length() > longest_outrun))
        assure(operation.end);
      if (kind == ApiKind::copy) {
        // A blocking copy to the device waits for earlier work, but may return before the copy itself ends.
        const Time earlier = done.ordered_with(operation.stream);
        if (earlier > trace.calls[id].start) assure(earlier);
        assure(operation.end);
      }
      done.add(operation.stream, operation.end);
    }
    if (submits(kind)) return;
    if (kind != ApiKind::other) ordering_calls_.push_back(id);
    const Call call = trace.calls[id];
    if (!took_effect(call)) return;

    const auto record = call.event == no_id ? last_record.end() : last_record.find(call.event);
    if (kind == ApiKind::event_record) {
      RecordBounds bounds{.call = id, .earliest = call.start};
      if (call.stream != no_id) {
        bounds.work_done = done.ordered_with(call.stream);
        bounds.earliest = std::max({call.start, bounds.work_done, recorded.ordered_with(call.stream)});
        done.add(call.stream, bounds.work_done);
        recorded.add(call.stream, bounds.earliest);
      }
      last_record[call.event] = records_.size();
      records_.push_back(bounds);
    } else if (record != last_record.end() && kind != ApiKind::other) {
      const RecordBounds& bounds = records_[record->second];
      if (kind != ApiKind::stream_wait_event) {
        assure(bounds.work_done);
      } else if (call.stream != no_id) {
        done.add(call.stream, bounds.work_done);
        recorded.add(call.stream, bounds.earliest);
      }
    } else if (call.stream == no_id) {
      // Other profilers do not always say what a wait was for.
      if (waits(kind)) assure(call.end);
    } else if (kind == ApiKind::stream_wait || kind == ApiKind::stream_query) {
      // Whether it also waits for the streams that are ordered with it shows in when it returns.
      const Time with_others = done.ordered_with(call.stream);
      assure(with_others <= call.end ? with_others : done.of_stream(call.stream));
    } else if (kind == ApiKind::device_wait || kind == ApiKind::free) {
      assure(done.of_context(call.stream));
    } else if (kind == ApiKind::stream_hold) {
      // A host function tells the program when the work ahead of it is done. JAX waits that way.
      const Time ahead = done.ordered_with(call.stream);
      assurances[trace.threads[call.thread].process].push_back({std::max(ahead, call.end), ahead});
    }
  });
  for (ProcessId process = 0; process < assurances.size(); ++process) {
    std::vector<Assurance>& list = assurances[process];
    if (!std::ranges::is_sorted(list, {}, &Assurance::since))
      std::ranges::stable_sort(list, {}, &Assurance::since);
    for (Time latest = Time::min(); const Assurance& one : list) {
      if (one.done > latest) assurances_[process].push_back({one.since, latest = one.done});
    }
  }
  calibration_ = calibrate(launch_latencies, wake_latencies);
}

void StreamOrder::look_back(const Trace& trace, const ByCall& by_call) {
  if (records_.empty()) return;
  StreamTimes<Sooner> starts(trace, latest_time);
  StreamTimes<Sooner> device_waits(trace, latest_time);
  std::vector<Time> stream_waits(trace.streams.size(), latest_time);
  std::unordered_map<EventId, Time> seen_done;
  const auto see = [&](EventId event, Time time) {
    Time& known = seen_done.try_emplace(event, time).first->second;
    known = std::min(known, time);
  };

  IdList::Reader operations(by_call.operations), calls(by_call.calls);
  std::uint32_t next = by_call.size();
  Operations::Reader<&Operation::start, &Operation::stream> rows(trace.operations);
  auto record = records_.rbegin();
  std::uint32_t elapsed = trace.elapsed_times.size();
  for (std::size_t at = ordering_calls_.size(); at-- > 0;) {
    const CallId id = ordering_calls_[at];
    for (; next > 0 && calls[next - 1] >= id; --next) {
      const Operation operation = rows[operations[next - 1]];
      starts.add(operation.stream, operation.start);
    }
    for (; elapsed > 0 && trace.elapsed_times[elapsed - 1].call >= id; --elapsed) {
      const ElapsedTime query = trace.elapsed_times[elapsed - 1];
      const Call asking = trace.calls[query.call];
      if (asking.result != 0) continue;
      see(query.start, asking.end);
      see(query.stop, asking.end);
    }
    const Call call = trace.calls[id];
    if (!took_effect(call)) continue;
    const ApiKind kind = trace.apis[call.api].kind;

    if (kind == ApiKind::event_record) {
      RecordBounds& bounds = *record++;
      if (const auto seen = seen_done.find(call.event); call.event != no_id && seen != seen_done.end()) {
        bounds.latest = std::exchange(seen->second, latest_time);
      }
      if (call.stream != no_id) {
        bounds.latest = std::min({bounds.latest, starts.ordered_with(call.stream), stream_waits[call.stream],
                                  device_waits.of_context(call.stream)});
        stream_waits[call.stream] = bounds.latest;
      }
      bounds.latest = std::max(bounds.latest, bounds.earliest);
    } else if (kind == ApiKind::event_wait || kind == ApiKind::event_query) {
      see(call.event, call.end);
    } else if (call.stream == no_id) {
      continue;
    } else if (kind == ApiKind::stream_wait_event) {
      see(call.event, starts.of_stream(call.stream));
    } else if (kind == ApiKind::stream_wait || kind == ApiKind::stream_query) {
      stream_waits[call.stream] = std::min(stream_waits[call.stream], call.end);
    } else if (kind == ApiKind::device_wait) {
      device_waits.add(call.stream, call.end);
    }
  }
}

const RecordBounds& StreamOrder::bounds_of(CallId call) const {
  return *std::partition_point(records_.begin(), records_.end(),
                               [call](const RecordBounds& bounds) { return bounds.call < call; });
}

Time StreamOrder::known_done(ProcessId process, Time time) const {
  const BulkList<Assurance>& list = assurances_[process];
  const std::size_t after =
      first_where(0, list.size(), [&](std::size_t at) { return list[at].since > time; });
  return after == 0 ? earliest_time : list[after - 1].done;
}

}  // namespace truelap::work
