#include "core/index/timeline.h"

#include <algorithm>
#include <future>
#include <numeric>

#include "core/model/parallel.h"
#include "core/model/text.h"

namespace truelap::index {
namespace {

constexpr std::size_t stopwatch_kinds = 3;

/// Deals a table's rows out to `count` stacks by the column `Owner`.
template <auto Owner, class Rows, class MarkOf>
std::vector<Stack> deal(const Rows& rows, std::size_t count, MarkOf mark, const Progress& progress = {}) {
  using Row = typename Rows::Row;
  std::vector<Stack> stacks(count,
                            Stack({rows.template column<&Row::start>(), rows.template column<&Row::end>()}));
  const auto& owners = rows.template column<Owner>();
  for (std::uint32_t id = 0; id < rows.size(); ++id) {
    if (id % (1U << 20) == 0) progress(static_cast<double>(id) / rows.size());
    stacks[owners[id]].append(id, mark(id));
  }
  for (Stack& stack : stacks) stack.finish();
  return stacks;
}

/// The stacks of a table of calls or operations. If it is in pages, they hold its outline, and it gets
/// `detail`.
template <auto Owner, class Rows>
std::vector<Stack> stacks_of(const std::shared_ptr<const Trace>& trace, const Rows& rows,
                             std::shared_ptr<const Detail>& detail, const Progress& progress = {}) {
  const StrokeKeys keys = keys_of(*trace, rows);
  if (!rows.is_paged()) {
    const auto mark = [&keys, &plain = rows.plain()](std::uint32_t id) {
      return mark_of(keys.shades[stroke_of(plain[id]).what]);
    };
    return deal<Owner>(rows.plain(), keys.owners, mark, progress);
  }
  detail = std::make_shared<const Detail>(trace, rows);
  const Clusters& clusters = detail->outline().clusters;
  std::vector<Stack> stacks(keys.owners, Stack({.starts = clusters.column<&Cluster::start>(),
                                                .ends = clusters.column<&Cluster::end>(),
                                                .busy = clusters.column<&Cluster::busy>(),
                                                .detail = detail.get()}));
  for (std::uint32_t id = 0; id < clusters.size(); ++id)
    stacks[clusters[id].owner].append(id, mark_of(keys.shades[clusters[id].what]), clusters[id].track);
  for (Stack& stack : stacks) stack.finish();
  return stacks;
}

void index_host_side(const Trace& trace, Timeline& timeline) {
  const std::size_t threads = trace.threads.size();
  timeline.calls = stacks_of<&Call::thread>(timeline.trace, trace.calls, timeline.call_detail);
  timeline.ranges = deal<&Range::thread>(trace.ranges, threads, [](auto) { return Mark::range; });
  timeline.overheads = deal<&Overhead::thread>(trace.overheads, threads, [](auto) { return Mark::overhead; });
  timeline.extent = extent(trace);
}

void index_device_side(const Trace& trace, Timeline& timeline, const Progress& progress) {
  timeline.operations =
      stacks_of<&Operation::stream>(timeline.trace, trace.operations, timeline.operation_detail, progress);
  timeline.migrations = deal<&Migration::process>(trace.migrations, trace.processes.size(),
                                                  [](auto) { return Mark::migration; });
  timeline.conditions.resize(trace.devices.size());
  for (std::uint32_t id = 0; id < trace.conditions.size(); ++id) {
    timeline.conditions[trace.conditions[id].device].push_back(id);
  }
  timeline.names.reserve(trace.names.size());
  for (const std::string& name : trace.names) timeline.names.push_back(demangle(name));
}

Interval drawn_window(const Reading& reading) {
  const auto [start, end] = std::minmax(reading.window.start, reading.window.end);
  return {start, end};
}

}  // namespace

Timeline index_timeline(std::shared_ptr<const Trace> trace, const Progress& progress) {
  Timeline timeline;
  timeline.trace = std::move(trace);
  auto host_side = std::async(std::launch::async, [&] { index_host_side(*timeline.trace, timeline); });
  index_device_side(*timeline.trace, timeline, progress);
  host_side.get();
  return timeline;
}

LackingDetail::LackingDetail(const Timeline& timeline, Interval view) {
  for (const std::shared_ptr<const Detail>& detail : {timeline.operation_detail, timeline.call_detail}) {
    if (!detail) continue;
    for (const std::size_t page : detail->lacking(view)) pages_.emplace_back(detail, page);
  }
}

void LackingDetail::load() const {
  in_parallel(pages_.size(), {},
              [this](std::size_t at, const Progress&) { pages_[at].first->load(pages_[at].second); });
}

ReadingLanes::ReadingLanes(const Analysis& analysis) {
  for (ReadingId id = 0; id < analysis.readings.size(); ++id) {
    const Interval window = drawn_window(analysis.readings[id]);
    starts_.push_back(window.start);
    ends_.push_back(window.end);
  }
  std::vector<ReadingId> order(starts_.size());
  std::iota(order.begin(), order.end(), 0);
  // Of two that start together the longer goes first, so that it lies above the one nested in it.
  std::sort(order.begin(), order.end(), [this](ReadingId first, ReadingId second) {
    return std::tie(starts_[first], ends_[second]) < std::tie(starts_[second], ends_[first]);
  });
  stacks_.assign(analysis.trace->threads.size() * stopwatch_kinds, Stack({starts_, ends_}));
  const Trace& trace = *analysis.trace;
  library_.assign(trace.threads.size(), Stack({starts_, ends_}));
  std::vector<bool> is_timed(trace.ranges.size());
  for (const ReadingId id : order) {
    const Reading& reading = analysis.readings[id];
    const Stopwatch& stopwatch = analysis.stopwatches[reading.stopwatch];
    Stack& stack = stopwatch.owner == Owner::library
                       ? library_[reading.thread]
                       : stacks_[reading.thread * stopwatch_kinds + static_cast<std::size_t>(stopwatch.kind)];
    stack.append(id, mark_of(stopwatch.kind));
    if (stopwatch.kind == StopwatchKind::range) is_timed[reading.start] = true;
  }
  untimed_.assign(trace.threads.size(),
                  Stack({trace.ranges.column<&Range::start>(), trace.ranges.column<&Range::end>()}));
  for (std::uint32_t id = 0; id < trace.ranges.size(); ++id) {
    if (!is_timed[id]) untimed_[trace.ranges[id].thread].append(id, Mark::range);
  }
  for (std::vector<Stack>* some : {&stacks_, &library_, &untimed_}) {
    for (Stack& stack : *some) stack.finish();
  }
}

const Stack& ReadingLanes::stack(ThreadId thread, StopwatchKind kind) const {
  return stacks_[thread * stopwatch_kinds + static_cast<std::size_t>(kind)];
}

Lane ReadingLanes::lane_of(const std::vector<ReadingId>& readings) const {
  // A stopwatch orders its readings by their start calls; on several streams the windows may differ from
  // that.
  std::vector<ReadingId> order = readings;
  const auto earlier = [this](ReadingId first, ReadingId second) { return starts_[first] < starts_[second]; };
  if (!std::is_sorted(order.begin(), order.end(), earlier)) std::sort(order.begin(), order.end(), earlier);
  Lane lane({starts_, ends_});
  for (const ReadingId id : order) lane.append(id);
  lane.finish();
  return lane;
}

Mark mark_of(StopwatchKind kind) {
  if (kind == StopwatchKind::host) return Mark::host_reading;
  return kind == StopwatchKind::event ? Mark::event_reading : Mark::range_reading;
}

Item operation_item(const Trace& trace, OperationId operation) {
  return {mark_of(shade_of(trace.work_of(operation).kind)), operation,
          trace.operations[operation].interval()};
}

Item call_item(const Trace& trace, CallId call) {
  return {mark_of(shade_of(trace.kind_of_call(call))), call, trace.calls[call].interval()};
}

Item reading_item(const Analysis& analysis, ReadingId reading) {
  const Reading& found = analysis.readings[reading];
  return {mark_of(analysis.stopwatches[found.stopwatch].kind), reading, drawn_window(found)};
}

Interval reach_of(const Reading& reading) {
  const Interval window = drawn_window(reading);
  return reading.own.extent.empty() ? window : hull(window, reading.own.extent);
}

OperationId operation_of_call(const Trace& trace, CallId call) {
  if (!submits(trace.kind_of_call(call))) return no_id;
  // Other profilers' clocks are not always aligned, so an operation may seem to start before its call.
  const OperationId first = trace.operations.first_from(trace.calls[call].start - 10ms);
  constexpr OperationId most_ahead =
      2'000'000;  // Far more than a GPU queues. It bounds the search for a lost one.
  for (OperationId id = first; id < trace.operations.size() && id - first < most_ahead; ++id) {
    if (trace.operations[id].call == call) return id;
  }
  return no_id;
}

bool has_more_operations(const Trace& trace, Interval interval, std::size_t most) {
  const Pages& pages = trace.operations.pages();
  const auto page_from = [&pages](Time time) {
    return std::ranges::lower_bound(pages.extents, time, {}, &Interval::start) - pages.extents.begin();
  };
  const std::ptrdiff_t whole_pages = page_from(interval.end) - page_from(interval.start) - 1;
  return (whole_pages > 0 && (static_cast<std::size_t>(whole_pages) << pages.bits) > most) ||
         trace.operations.first_from(interval.end) > trace.operations.first_from(interval.start) + most;
}

}  // namespace truelap::index
