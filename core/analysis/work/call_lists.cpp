#include "core/analysis/work/call_lists.h"

namespace truelap::work {

CallLists::CallLists(const Trace& trace, std::span<const OperationId> by_call)
    : lists_(trace.threads.size()) {
  auto operation = by_call.begin();
  for (CallId id = 0; id < trace.calls.size(); ++id) {
    const Call call = trace.calls[id];
    const ApiKind kind = trace.apis[call.api].kind;
    const auto add = [&](CallList list) {
      lists_[call.thread][static_cast<std::size_t>(list)].push_back(id);
    };
    bool has_operation = false;
    for (; operation != by_call.end() && trace.operations[*operation].call == id; ++operation) {
      has_operation = true;
    }

    if (is_kernel_fault(call.result)) add(CallList::faults);
    if (submits(kind)) {
      const bool is_launch = kind == ApiKind::launch || kind == ApiKind::graph_launch;
      add(is_launch ? CallList::launches : CallList::copies);
      // CUPTI reports an operation even for a graph with nothing in it.
      if (has_operation && (call.flags & call_flag::empty) == 0) continue;
      if (call.result != 0) {
        if (is_launch) add(CallList::failed_launches);
      } else if ((call.flags & (call_flag::captured | call_flag::empty)) == 0) {
        add(CallList::missing);
      } else if (is_launch) {
        add(CallList::not_run);
      }
    } else if (waits(kind) || queries(kind)) {
      add(CallList::waits);
    } else if (kind == ApiKind::event_record) {
      add(CallList::records);
    } else if (kind == ApiKind::stream_wait_event) {
      add(CallList::joins);
    } else if (kind == ApiKind::stream_hold) {
      add(CallList::holds);
    } else if (kind == ApiKind::allocate || kind == ApiKind::free) {
      add(CallList::memory);
    } else if (kind == ApiKind::context_setup || kind == ApiKind::module_load) {
      add(CallList::setup);
    }
  }
}

std::span<const CallId> CallLists::between(CallList list, ThreadId thread, CallId first, CallId end) const {
  const std::span<const CallId> calls = all(list, thread);
  const auto from = std::lower_bound(calls.begin(), calls.end(), first);
  return {from, std::lower_bound(from, calls.end(), end)};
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
    const std::span<const CallId> calls = between(list, thread, first, end);
    if (!calls.empty()) earliest = std::min(earliest, calls.front());
  }
  return earliest;
}

CallId first_call_from(const Trace& trace, Time time, CallId near) {
  constexpr std::size_t nearby = 64;  // A few cache lines.
  const std::vector<Time>& starts = trace.calls.column<&Call::start>();
  const bool is_near = near + nearby < starts.size() && starts[near] < time && time <= starts[near + nearby];
  const std::span<const Time> part = is_near ? std::span(starts).subspan(near, nearby) : starts;
  return static_cast<CallId>(std::to_address(std::ranges::lower_bound(part, time)) - starts.data());
}

}  // namespace truelap::work
