#include "capture/launch/spooled_process.h"

namespace truelap::launch {
namespace {

using Stamps = std::vector<records::Stamp>;

/// CUPTI names an event by a number that it gives out in order of creation, and never says which handle has
/// which. So the numbers in one launch's stamps, in order, are the graph's events, oldest first.
std::map<std::uint64_t, EventId> events_by_number(const Stamps& stamps,
                                                  const std::vector<EventId>& oldest_first) {
  std::map<std::uint64_t, EventId> events;
  for (const records::Stamp& stamp : stamps) events[stamp.event] = no_id;
  if (events.size() != oldest_first.size()) return events;
  auto next = oldest_first.begin();
  for (auto& [number, event] : events) event = *next++;
  return events;
}

}  // namespace

void add_event_stamps(SpooledProcess& process, Trace& draft) {
  std::map<CallId, Stamps> by_call;
  for (const Log& log : process.logs) {
    for_each_record(log, [&](const records::Stamp& stamp) {
      const CallId call = process.correlations.call_of(stamp.correlation);
      if (call != no_id && stamp.time != 0) by_call[call].push_back(stamp);
    });
  }
  for (const auto& [call, stamps] : by_call) {
    const auto events = events_by_number(stamps, draft.kind_of_call(call) == ApiKind::event_record
                                                     ? std::vector{draft.calls[call].event}
                                                     : process.graph_events[call]);
    for (const records::Stamp& stamp : stamps) {
      draft.event_stamps.push_back({call, events.at(stamp.event), process.time(stamp.time)});
    }
  }
}

}  // namespace truelap::launch
