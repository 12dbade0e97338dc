#include "core/analysis/blame/activity.h"

#include "core/analysis/blame/charges.h"
#include "core/analysis/steps/steps.h"

namespace truelap::blame {
namespace {

/// A shorter gap is the ordinary cost of a launch. Gaps with one cause that are nearer than the second are
/// one.
constexpr Duration shortest_gap = 20us, nearest_gaps = 30us;

void add_calls(Activity& activity, const spans::Spans& spans, const std::vector<HostTime>& hosts) {
  const Trace& trace = spans.trace();
  const Interval range = activity.covered;
  // A wait that began earlier may reach in.
  const CallId first = work::first_call_from(trace, range.start),
               end = work::first_call_from(trace, range.end);
  for (CallId id = first - std::min<CallId>(first, trace.threads.size()); id < end; ++id) {
    const Call call = trace.calls[id];
    if (id < first && call.end <= range.start) continue;
    const Duration inside = call.interval().clipped(range).length();
    const std::pair key(hosts[trace.threads[call.thread].process].site_of(id), call.api);
    activity.calls[key].add(inside, id);
    bool blocks = waits(trace.kind_of_call(id));
    if (trace.kind_of_call(id) == ApiKind::copy) {
      const work::Submissions& submitted = *spans.index->submitted_by(call.thread);
      const work::Positions own = submitted.of_calls(id, id + 1);
      blocks = own.first < own.end && submitted[own.first].end <= call.end;
    }
    if (blocks) activity.waits[key].add(inside, id);
  }
}

void add_idle_time(Activity& activity, const spans::Spans& spans, const HostTime& host,
                   const work::Team& team, ProcessId process) {
  const work::Submissions& submitted = *team.submissions;
  const Interval range = submitted.totals({0, submitted.size()}).extent.clipped(activity.covered);
  if (range.empty()) return;
  std::vector<IdleGap>& gaps = activity.gaps;
  Charges charges;
  charges.observe = [&](const Piece& piece, Interval where, Duration idle) {
    activity.idle[{piece.site, piece.place, piece.cause}] += idle;
    where = where.clipped(range);
    const bool follows = !gaps.empty() && gaps.back().process == process;
    if (follows && where.start - gaps.back().interval.end < nearest_gaps &&
        piece.cause == gaps.back().cause &&
        culprit_of(piece) == culprit_of({.cause = gaps.back().cause, .place = gaps.back().place})) {
      gaps.back().interval.end = std::max(gaps.back().interval.end, where.end);
      gaps.back().idle += idle;
      return;
    }
    if (!gaps.empty() && gaps.back().idle < shortest_gap) gaps.pop_back();
    // One piece of the host's time can be charged to two causes.
    if (!gaps.empty() && gaps.back().process == process)
      where = where.clipped({gaps.back().interval.end, latest_time});
    gaps.push_back({where, process, piece.cause, piece.place, piece.site, idle});
  };
  add_charges(charges, spans, host, team, {&range, 1}, range.start);
  if (!gaps.empty() && gaps.back().idle < shortest_gap) gaps.pop_back();
}

}  // namespace

Activity activity_of(const spans::Spans& spans, Interval range) {
  const Trace& trace = spans.trace();
  Activity activity{range};
  if (const std::size_t last =
          std::size_t{work::first_call_from(trace, range.start)} + steps::most_operations;
      last < trace.calls.size() && trace.calls[last].start < range.end) {
    activity.covered.end = trace.calls[last].start;
    activity.is_cut_short = true;
  }
  const std::vector<HostTime> hosts = host_times(spans, range.start);
  const OperationId end = trace.operations.first_from(activity.covered.end);
  const auto next_from = [&](OperationId id) { return trace.operations.next_reaching(id, range.start); };
  for (OperationId id = next_from(0); id < end; id = next_from(id + 1)) {
    const Operation operation = trace.operations[id];
    const SiteId site = operation.call == no_id
                            ? no_id
                            : hosts[trace.streams[operation.stream].process].site_of(operation.call);
    activity.operations[{site, operation.work}].add(operation.interval().clipped(activity.covered).length(),
                                                    id);
  }
  add_calls(activity, spans, hosts);
  work::TeamBuilder teams(*spans.index);
  for (ProcessId process = 0; process < hosts.size(); ++process) {
    const std::vector<ThreadId>& threads = hosts[process].threads();
    if (!threads.empty())
      add_idle_time(activity, spans, hosts[process],
                    teams[teams.of(threads.front(), {threads.begin() + 1, threads.end()})], process);
  }
  return activity;
}

}  // namespace truelap::blame
