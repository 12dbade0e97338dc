#include "core/import/timeline_builder.h"

#include <fmt/format.h>

#include "core/import/text/strings.h"
#include "core/model/text.h"
#include "core/store/large_vector.h"

namespace truelap::importers {
namespace {

constexpr std::int64_t largest_source_time = std::int64_t{1} << 61;  // Twice this is the year 2116.

ApiKind submitting_kind(WorkKind kind) {
  switch (kind) {
    case WorkKind::copy: return ApiKind::copy;
    case WorkKind::memset: return ApiKind::memset;
    case WorkKind::graph: return ApiKind::graph_launch;
    default: return ApiKind::launch;
  }
}

}  // namespace

TimelineBuilder::TimelineBuilder(std::string tool, Zero zero) : zero_(zero) {
  draft().info.kind = RunKind::imported;
  draft().info.tool = std::move(tool);
}

DeviceId TimelineBuilder::device(std::int64_t number) {
  const auto [place, is_new] = devices_.try_emplace(number, draft().devices.size());
  if (is_new) draft().devices.push_back({.ordinal = static_cast<int>(number)});
  return place->second;
}

DeviceId TimelineBuilder::device_named(std::string_view text) {
  if (text.empty()) return no_id;
  const std::size_t open = text.rfind(" (");
  const std::optional<int> number =
      open == std::string_view::npos ? std::nullopt : leading_integer<int>(text.substr(open + 2));
  const auto [place, is_new] = named_devices_.try_emplace(std::string(text), no_id);
  if (is_new) {
    place->second = device(number.value_or(static_cast<int>(named_devices_.size()) - 1));
    draft().devices[place->second].name = number ? text.substr(0, open) : text;
  }
  return place->second;
}

EventId TimelineBuilder::event(ProcessId process, std::int64_t number) {
  return events_.try_emplace({process, number}, events_.size()).first->second;
}

void TimelineBuilder::reserve_calls(std::size_t more) {
  draft().calls.plain().for_each_column(
      [more](auto& values) { store::reserve_large(values, values.size() + more); });
  store::reserve_large(calls_, calls_.size() + more);
}

void TimelineBuilder::reserve_operations(std::size_t more) {
  draft().operations.plain().for_each_column(
      [more](auto& values) { store::reserve_large(values, values.size() + more); });
  store::reserve_large(operation_keys_, operation_keys_.size() + more);
}

bool TimelineBuilder::is_possible(SourceSpan span) const {
  const std::int64_t earliest = doubts_zero_ ? 1 : -largest_source_time;
  return earliest <= span.start && span.start <= span.end && span.end / 2 < largest_source_time;
}

template <class Retry>
bool TimelineBuilder::accept(SourceSpan span, Retry retry) {
  if (is_possible(span)) {
    first_start_ = std::min(first_start_, span.start);
    return true;
  }
  if (doubts_zero_ && span.start <= 0) {
    doubtful_.emplace_back(retry);
  } else {
    ++lost_;
  }
  return false;
}

/// Tools that rework a trace often move it to start at 0, and then 0 is a time like any other.
void TimelineBuilder::settle_doubtful_rows() {
  doubts_zero_ = first_start_ != INT64_MAX && first_start_ > ns(Duration{1min});
  if (doubts_zero_) {
    lost_ += doubtful_.size();
  } else {
    for (const std::function<void()>& add : doubtful_) add();
  }
}

void TimelineBuilder::add_call(SourceSpan span, ThreadId thread, ApiId api, std::int64_t result,
                               Correlation correlation) {
  if (!accept(span, [=, this] { add_call(span, thread, api, result, correlation); })) return;
  // The runtime's codes have been the driver's since CUDA 10.1. Before that, "not ready" was 34.
  constexpr std::int64_t not_ready = 600;
  constexpr std::int64_t unknown_error = 999;
  if (result == 34 && queries(draft().apis[api].kind)) result = not_ready;
  if (result < 0 || result > UINT16_MAX) result = unknown_error;
  const CallId call = draft().calls.push_back(
      {time_at(span.start), time_at(span.end), thread, api, static_cast<std::uint16_t>(result)});
  if (correlation.id != 0) calls_.emplace_back(correlation.key(), call);
}

void TimelineBuilder::add_operation(SourceSpan span, StreamId stream, WorkId work, Correlation correlation) {
  if (!accept(span, [=, this] { add_operation(span, stream, work, correlation); })) return;
  draft().operations.push_back({time_at(span.start), time_at(span.end), no_id, stream, work});
  operation_keys_.push_back(correlation.key());
}

void TimelineBuilder::add_range(SourceSpan span, ThreadId thread, NameId name) {
  if (!accept(span, [=, this] { add_range(span, thread, name); })) return;
  draft().ranges.push_back({time_at(span.start), time_at(span.end), thread, name});
}

void TimelineBuilder::add_overhead(SourceSpan span, ThreadId thread, OverheadKind kind) {
  if (is_possible(span)) draft().overheads.push_back({time_at(span.start), time_at(span.end), thread, kind});
}

void TimelineBuilder::add_arguments(Correlation correlation, StreamId stream, EventId event,
                                    std::int64_t stamp) {
  arguments_.push_back({correlation, stream, event, stamp});
}

CallId TimelineBuilder::find_call(std::uint64_t key) {
  // Rows mostly come in the order of their calls, so the answer is usually just after the last.
  constexpr std::size_t near = 16;
  auto first = calls_.begin();
  auto last = calls_.end();
  if (last_found_ + near < calls_.size() && calls_[last_found_].first < key &&
      key <= calls_[last_found_ + near].first) {
    first += last_found_;
    last = first + near + 1;
  }
  const auto place = std::lower_bound(first, last, std::pair{key, CallId{0}});
  if (place == last || place->first != key) return no_id;
  last_found_ = place - calls_.begin();
  return place->second;
}

void TimelineBuilder::link() {
  Trace& trace = draft();
  if (!std::is_sorted(calls_.begin(), calls_.end())) std::stable_sort(calls_.begin(), calls_.end());
  auto& streams = trace.calls.plain().column<&Call::stream>();
  auto& apis = trace.calls.plain().column<&Call::api>();
  // A driver call inside a runtime call shares its id. The first of the two is the one that counts.
  for (std::size_t index = 1; index < calls_.size(); ++index) {
    ApiId& inner = apis[calls_[index].second];
    if (calls_[index].first == calls_[index - 1].first && trace.apis[inner].kind != ApiKind::module_load &&
        trace.apis[inner].kind != ApiKind::context_setup) {
      inner = api({trace.apis[inner].name, ApiKind::other});
    }
  }
  for (OperationId id = 0; id < trace.operations.size(); ++id) {
    const CallId call = trace.operations.plain().column<&Operation::call>()[id] =
        find_call(operation_keys_[id]);
    if (call == no_id) continue;
    if (streams[call] == no_id) streams[call] = trace.operations[id].stream;
    // Whatever its name, a call with an operation submitted work.
    if (!submits(trace.apis[apis[call]].kind)) {
      apis[call] = api({trace.apis[apis[call]].name, submitting_kind(trace.work_of(id).kind)});
    }
  }
  for (const Arguments& arguments : arguments_) {
    const CallId call = find_call(arguments.correlation.key());
    if (call == no_id) continue;
    if (arguments.event != no_id && arguments.stamp != 0 && is_possible({arguments.stamp, arguments.stamp})) {
      trace.event_stamps.push_back({call, arguments.event, time_at(arguments.stamp)});
    }
    if (submits(trace.kind_of_call(call))) continue;
    if (arguments.stream != no_id) streams[call] = arguments.stream;
    if (arguments.event != no_id) trace.calls.plain().column<&Call::event>()[call] = arguments.event;
  }
  calls_ = decltype(calls_)();
  operation_keys_ = decltype(operation_keys_)();
}

/// These files do not say that a call had nothing to run, and the analysis would take its work for lost.
void TimelineBuilder::flag_calls_without_work() {
  Trace& trace = draft();
  std::vector<bool> has_work(trace.calls.size());
  Interval traced{Time::max(), Time::min()};
  for (const CallId call : trace.operations.plain().column<&Operation::call>()) {
    if (call == no_id) continue;
    has_work[call] = true;
    traced = {std::min(traced.start, trace.calls[call].start), std::max(traced.end, trace.calls[call].end)};
  }
  std::vector<std::optional<bool>> begins_capture(trace.apis.size());
  for (std::size_t id = 0; id < trace.apis.size(); ++id) {
    if (contains(trace.apis[id].name, "StreamBeginCapture")) begins_capture[id] = true;
    if (contains(trace.apis[id].name, "StreamEndCapture")) begins_capture[id] = false;
  }
  std::map<Time, bool> capturing{{Time::min(), false}};
  for (CallId id = 0; id < trace.calls.size(); ++id) {
    if (const std::optional<bool> begins = begins_capture[trace.calls[id].api])
      capturing[trace.calls[id].start] = *begins;
  }
  for (CallId id = 0; id < trace.calls.size(); ++id) {
    const ApiKind kind = trace.kind_of_call(id);
    if (has_work[id] || (!submits(kind) && kind != ApiKind::event_record)) continue;
    const Call call = trace.calls[id];
    std::uint8_t& flags = trace.calls.plain().column<&Call::flags>()[id];
    if (std::prev(capturing.upper_bound(call.start))->second) {
      flags = call_flag::captured;
    } else if ((kind == ApiKind::copy || kind == ApiKind::memset) && lost_ == 0 && trace.info.complete &&
               traced.start < call.start && call.end < traced.end) {
      flags = call_flag::empty;  // Of no bytes, or from host to host.
    }
  }
}

std::int64_t TimelineBuilder::move_to_zero() {
  Trace& t = draft();
  const std::array columns{&t.calls.plain().column<&Call::start>(),
                           &t.calls.plain().column<&Call::end>(),
                           &t.operations.plain().column<&Operation::start>(),
                           &t.operations.plain().column<&Operation::end>(),
                           &t.ranges.column<&Range::start>(),
                           &t.ranges.column<&Range::end>(),
                           &t.overheads.column<&Overhead::start>(),
                           &t.overheads.column<&Overhead::end>(),
                           &t.samples.plain().column<&Sample::time>(),
                           &t.event_stamps.column<&EventStamp::time>()};
  Time first = Time::max();
  for (const auto* times : columns) {
    for (const Time time : *times) first = std::min(first, time);
  }
  if (first == Time::max()) return 0;
  for (auto* times : columns) {
    for (Time& time : *times) time -= first.time_since_epoch();
  }
  return ns(first);
}

Imported TimelineBuilder::finish(std::optional<std::int64_t> unix_ns) && {
  settle_doubtful_rows();
  link();
  flag_calls_without_work();
  const std::int64_t moved_by = zero_ == Zero::long_ago ? move_to_zero() : 0;
  Trace& trace = draft();
  // A trace that was moved to start at 0 has lost its wall-clock time.
  constexpr std::int64_t year_2001 = 1'000'000'000'000'000'000;
  if (unix_ns && *unix_ns >= 0 && *unix_ns / 2 < largest_source_time && *unix_ns + moved_by > year_2001) {
    trace.info.unix_ns_at_zero = *unix_ns + moved_by;
  }
  if (lost_ > 0) {
    trace.info.complete = false;
    trace.gaps.push_back({.records = lost_});
    note("unfinished-records",
         fmt::format("{} had no time, or an end before the start, and were left out. The "
                     "profiler may have stopped before the GPU did.",
                     counted(lost_, "record", "records")));
  }
  return std::move(static_cast<TraceBuilder&>(*this)).finish();
}

}  // namespace truelap::importers
