#include "core/analysis/work/call_lists.h"

namespace truelap::work {

CallLists::CallLists(const Trace& trace, const ByCall& by_call)
    : watched_(trace.threads.size(), std::vector<bool>(trace.devices.size())), lists_(trace.threads.size()) {
  IdList::Reader submitting(by_call.calls);
  std::uint32_t next = 0;
  CallId next_with_work = by_call.size() > 0 ? submitting[0] : no_id;
  trace.calls.scan<&Call::thread, &Call::api, &Call::result, &Call::flags>([&](CallId id, const Call& call) {
    const ApiKind kind = trace.apis[call.api].kind;
    const auto add = [id, &lists = lists_[call.thread]](CallList list) {
      lists[static_cast<std::size_t>(list)].push_back(id);
    };
    const auto watch = [&, &watched = watched_[call.thread]](CallList list) {
      add(list);
      if (const StreamId stream = trace.calls[id].stream; stream != no_id)
        watched[trace.streams[stream].device] = true;
    };
    const bool has_operation = id == next_with_work;
    while (id == next_with_work) next_with_work = ++next < by_call.size() ? submitting[next] : no_id;

    if (is_kernel_fault(call.result)) add(CallList::faults);
    if (submits(kind)) {
      const bool is_launch = kind == ApiKind::launch || kind == ApiKind::graph_launch;
      add(is_launch ? CallList::launches : CallList::copies);
      // CUPTI reports an operation even for a graph with nothing in it.
      if (has_operation && (call.flags & call_flag::empty) == 0) return;
      if (call.result != 0) {
        if (is_launch) add(CallList::failed_launches);
      } else if ((call.flags & (call_flag::captured | call_flag::empty)) == 0) {
        add(CallList::missing);
      } else if (is_launch) {
        add(CallList::not_run);
      }
    } else if (waits(kind) || queries(kind)) {
      watch(CallList::waits);
    } else if (kind == ApiKind::event_record) {
      watch(CallList::records);
    } else if (kind == ApiKind::stream_wait_event) {
      add(CallList::joins);
    } else if (kind == ApiKind::stream_hold) {
      add(CallList::holds);
    } else if (kind == ApiKind::allocate || kind == ApiKind::free) {
      add(CallList::memory);
    } else if (kind == ApiKind::context_setup || kind == ApiKind::module_load) {
      add(CallList::setup);
    }
  });
}

CallIds CallLists::between(CallList list, ThreadId thread, CallId first, CallId end) const {
  const IdList& calls = lists_[thread][static_cast<std::size_t>(list)];
  return {calls, calls.place_of(first), calls.place_of(std::max(first, end))};
}

std::size_t CallLists::count(CallList list, std::span<const ThreadId> threads, CallId first,
                             CallId end) const {
  std::size_t total = 0;
  for (const ThreadId thread : threads) total += between(list, thread, first, end).size();
  return total;
}

CallId CallLists::first(CallList list, std::span<const ThreadId> threads, CallId first, CallId end) const {
  CallId earliest = no_id;
  for (const ThreadId thread : threads) {
    const CallIds calls = between(list, thread, first, end);
    if (!calls.empty()) earliest = std::min(earliest, calls.front());
  }
  return earliest;
}

CallId first_call_from(const Trace& trace, Time time, CallId near) {
  constexpr std::size_t nearest = 4, farthest = 4096;
  const Calls& calls = trace.calls;
  const auto is_late = [&](std::size_t call) { return calls[call].start >= time; };
  if (near == 0 || near >= calls.size() || is_late(near)) return calls.first_from(time);
  for (std::size_t step = nearest; step <= farthest && near + step < calls.size(); step *= nearest) {
    if (is_late(near + step)) return first_where(near + 1, near + step, is_late);
  }
  return calls.first_from(time);
}

}  // namespace truelap::work
