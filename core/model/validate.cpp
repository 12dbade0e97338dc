#include <fmt/format.h>

#include "core/model/error.h"
#include "core/model/trace.h"

namespace truelap {
namespace {

template <class Rows, class IsValid>
void check_rows(const char* table, const Rows& rows, IsValid is_valid) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!is_valid(rows[row])) {
      throw Error(fmt::format("row {} of {} has a time, kind or reference that is out of range", row, table));
    }
  }
}

template <auto Key, class Rows, class IsValid>
void check_table(const char* table, const Rows& rows, IsValid is_valid) {
  rows.for_each_column([&](const auto& values) {
    if (values.size() != rows.size()) throw Error(fmt::format("the columns of {} differ in length", table));
  });
  const auto& keys = rows.template column<Key>();
  const auto disorder = std::is_sorted_until(keys.begin(), keys.end());
  if (disorder != keys.end()) {
    throw Error(fmt::format("row {} of {} is out of order", disorder - keys.begin(), table));
  }
  check_rows(table, rows, is_valid);
}

bool in_range(Time time) {
  return earliest_time <= time && time <= latest_time;
}
bool in_range(Interval interval) {
  return in_range(interval.start) && in_range(interval.end) && interval.start <= interval.end;
}
template <class Rows>
bool refers(std::uint32_t id, const Rows& rows) {
  return id < rows.size();
}
bool is_none_or_below(std::uint32_t id, std::size_t limit) {
  return id == no_id || id < limit;
}
template <class Rows>
bool may_refer(std::uint32_t id, const Rows& rows) {
  return is_none_or_below(id, rows.size());
}

template <class Rows>
void check_pages(const Rows& rows, const RowLimits& limits) {
  if (!rows.is_paged()) return validate(rows.plain(), limits);
  const Pages& pages = rows.pages();
  // Each with the last row of the one before, for the order.
  for (std::size_t number = 0; number < pages.kept.size(); ++number)
    validate(rows.slice(pages.first_row(number) - (number > 0), pages.first_row(number + 1)), limits);
}

void validate_entities(const Trace& t) {
  if (t.info.kind > RunKind::experiment || t.info.experiment > Experiment::hold)
    throw Error("the run is of an unknown kind");
  check_rows("gaps", t.gaps, [&](const Gap& gap) {
    return gap.kind <= GapKind::paused && in_range(gap.interval) && may_refer(gap.process, t.processes);
  });
  check_rows("output", t.output, [](const OutputChunk& chunk) { return in_range(chunk.time); });
  check_rows("threads", t.threads, [&](const Thread& thread) { return refers(thread.process, t.processes); });
  check_rows("streams", t.streams, [&](const Stream& stream) {
    return refers(stream.process, t.processes) && refers(stream.device, t.devices) &&
           stream.kind <= StreamKind::non_blocking;
  });
  check_rows("works", t.works, [&](const Work& work) {
    return work.kind <= WorkKind::graph && work.memory <= HostMemory::pinned && refers(work.name, t.names);
  });
  check_rows("apis", t.apis, [](const Api& api) { return api.kind <= ApiKind::stream_hold; });
  check_rows("call costs", t.call_costs, [&](const CallCost& cost) {
    return refers(cost.api, t.apis) && std::min(cost.before, cost.after) >= 0ns &&
           std::max(cost.before, cost.after) <= CallCost::most;
  });
  check_rows("clocks", t.clocks, [](const HostClock& clock) {
    return clock.kind <= ClockKind::thread_cpu && clock.step > 0ns && clock.step <= 1h;
  });
  check_rows("frames", t.frames, [](const Frame& frame) { return frame.kind <= FrameKind::python; });
  check_rows("sites", t.sites, [&](const Site& site) {
    return std::all_of(site.frames.begin(), site.frames.end(),
                       [&](FrameId id) { return refers(id, t.frames); });
  });
  check_rows("fingerprints", t.fingerprints,
             [&](const Fingerprint& one) { return refers(one.site, t.sites); });
  check_rows("summaries", t.summaries, [&](const KernelSummary& summary) {
    return refers(summary.work, t.works) && may_refer(summary.device, t.devices) &&
           in_range(Interval{Time{}, Time{summary.total.value_or(0ns)}});
  });
}

void validate_tables(const Trace& t) {
  check_pages(t.calls, limits_of(t));
  check_pages(t.operations, limits_of(t));
  check_table<&ElapsedTime::call>("elapsed times", t.elapsed_times,
                                  [&](const ElapsedTime& elapsed) { return refers(elapsed.call, t.calls); });
  check_table<&EventStamp::call>("event stamps", t.event_stamps, [&](const EventStamp& stamp) {
    return refers(stamp.call, t.calls) && in_range(stamp.time);
  });
  check_pages(t.clock_reads, limits_of(t));
  check_table<&Subtraction::stop>("subtractions", t.subtractions, [&](const Subtraction& one) {
    return refers(one.stop, t.clock_reads) && refers(one.start, t.clock_reads) &&
           may_refer(one.site, t.sites);
  });
  check_table<&TaskSwitch::time>("task switches", t.task_switches, [&](const TaskSwitch& one) {
    return in_range(one.time) && refers(one.thread, t.threads);
  });
  check_pages(t.samples, limits_of(t));
  check_table<&Overhead::start>("overheads", t.overheads, [&](const Overhead& overhead) {
    return in_range(overhead.interval()) && refers(overhead.thread, t.threads) &&
           overhead.kind <= OverheadKind::queue_full;
  });
  check_table<&Range::start>("ranges", t.ranges, [&](const Range& range) {
    return in_range(range.interval()) && refers(range.thread, t.threads) && refers(range.name, t.names);
  });
  check_table<&Allocation::start>("allocations", t.allocations, [&](const Allocation& one) {
    return in_range(one.interval()) && refers(one.process, t.processes) && one.kind <= MemoryKind::unsized;
  });
  check_table<&Migration::start>("migrations", t.migrations, [&](const Migration& one) {
    return in_range(one.interval()) && refers(one.process, t.processes) && refers(one.device, t.devices) &&
           one.cause <= MigrationCause::eviction;
  });
  check_table<&Condition::time>("conditions", t.conditions, [&](const Condition& condition) {
    return in_range(condition.time) && refers(condition.device, t.devices);
  });
}

}  // namespace

RowLimits limits_of(const Trace& trace) {
  return {trace.threads.size(), trace.apis.size(),  trace.streams.size(), trace.sites.size(),
          trace.works.size(),   trace.calls.size(), trace.clocks.size()};
}

void validate(const Calls::Plain& calls, const RowLimits& limits) {
  check_table<&Call::start>("calls", calls, [limits](const Call& call) {
    return in_range(call.interval()) && call.thread < limits.threads && call.api < limits.apis &&
           is_none_or_below(call.stream, limits.streams) && is_none_or_below(call.site, limits.sites);
  });
}

void validate(const Operations::Plain& operations, const RowLimits& limits) {
  check_table<&Operation::start>("operations", operations, [limits](const Operation& operation) {
    return in_range(operation.interval()) && is_none_or_below(operation.call, limits.calls) &&
           operation.stream < limits.streams && operation.work < limits.works;
  });
}

void validate(const ClockReads::Plain& reads, const RowLimits& limits) {
  check_table<&ClockRead::time>("clock reads", reads, [limits](const ClockRead& read) {
    constexpr Duration largest_value{std::int64_t{1} << 62};  // The year 2116 on the wall clock.
    return in_range(read.time) && -largest_value < read.value && read.value < largest_value &&
           read.thread < limits.threads && read.clock < limits.clocks &&
           is_none_or_below(read.site, limits.sites) && read.use <= ReadUse::deadline;
  });
}

void validate(const Samples::Plain& samples, const RowLimits& limits) {
  check_table<&Sample::time>("samples", samples, [limits](const Sample& sample) {
    return in_range(sample.time) && sample.thread < limits.threads && sample.site < limits.sites &&
           sample.cpu >= 0ns && sample.cpu <= 1h;
  });
}

void validate(const Trace& trace) {
  validate_entities(trace);
  validate_tables(trace);
}

}  // namespace truelap
