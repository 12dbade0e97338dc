#include <ctime>
#include <utility>

#include <set>
#include "capture/launch/call_costs.h"
#include "capture/launch/spooled_process.h"
#include "capture/launch/subtraction_rows.h"

namespace truelap::launch {
namespace {

static_assert(static_cast<int>(records::CallKind::stream_hold) == static_cast<int>(ApiKind::stream_hold) &&
              static_cast<int>(records::StreamKind::non_blocking) ==
                  static_cast<int>(StreamKind::non_blocking));

std::optional<HostClock> host_clock(records::ClockFunction function, clockid_t id) {
  static const std::map<clockid_t, std::pair<const char*, ClockKind>> system_clocks{
      {CLOCK_REALTIME, {"CLOCK_REALTIME", ClockKind::settable}},
      {CLOCK_REALTIME_COARSE, {"CLOCK_REALTIME_COARSE", ClockKind::settable}},
      {CLOCK_TAI, {"CLOCK_TAI", ClockKind::settable}},
      {CLOCK_MONOTONIC, {"CLOCK_MONOTONIC", ClockKind::monotonic}},
      {CLOCK_MONOTONIC_RAW, {"CLOCK_MONOTONIC_RAW", ClockKind::monotonic}},
      {CLOCK_MONOTONIC_COARSE, {"CLOCK_MONOTONIC_COARSE", ClockKind::monotonic}},
      {CLOCK_BOOTTIME, {"CLOCK_BOOTTIME", ClockKind::monotonic}},
      {CLOCK_PROCESS_CPUTIME_ID, {"CLOCK_PROCESS_CPUTIME_ID", ClockKind::process_cpu}},
      {CLOCK_THREAD_CPUTIME_ID, {"CLOCK_THREAD_CPUTIME_ID", ClockKind::thread_cpu}}};
  // In the order of ClockFunction, each with the unit of its result.
  static const std::vector<std::pair<const char*, Duration>> functions{
      {"clock_gettime", 1ns}, {"gettimeofday", 1us}, {"clock", 1us},
      {"time", 1s},           {"timespec_get", 1ns}, {"getrusage", 1us}};
  const auto clock = system_clocks.find(id);
  if (clock == system_clocks.end() || static_cast<std::size_t>(function) >= functions.size()) return {};
  const auto& [name, unit] = functions[static_cast<std::size_t>(function)];
  timespec resolution{};
  clock_getres(id, &resolution);
  return HostClock{.function = name,
                   .name = function == records::ClockFunction::clock_gettime ? clock->second.first : "",
                   .kind = clock->second.second,
                   .step = std::max(unit, Duration(resolution.tv_nsec))};
}

/// Gives an event a new id each time its handle is created again, and after each pause, during which it may
/// have been created or recorded unseen.
class EventIds {
 public:
  EventIds(const SpooledProcess& process, EventId& next) : process_(process), next_(next) {}

  const SpooledProcess::Life* life(std::uint64_t handle, Time time) const {
    const auto lives = process_.lives.find(handle);
    if (lives == process_.lives.end()) return nullptr;
    const auto after = std::partition_point(lives->second.begin(), lives->second.end(),
                                            [time](const auto& life) { return life.from <= time; });
    return after == lives->second.begin() ? nullptr : &after[-1];
  }

  bool is(records::Object object, std::uint64_t handle, Time time) const {
    const SpooledProcess::Life* current = life(handle, time);
    return current && current->object == object;
  }

  EventId id(std::uint64_t handle, Time time) {
    if (handle == 0) return no_id;
    const auto pause = std::partition_point(process_.pauses.begin(), process_.pauses.end(),
                                            [time](const Interval& past) { return past.end <= time; });
    const auto [place, is_new] =
        ids_.try_emplace({handle, life(handle, time), pause - process_.pauses.begin()}, next_);
    next_ += is_new;
    return place->second;
  }

  /// The events that a launch of this graph records, oldest first; none if the age of one is unknown.
  std::vector<EventId> recorded_by(std::uint64_t graph, Time time) {
    const SpooledProcess::Life* instance = life(graph, time);
    if (!instance) return {};
    std::map<Time, EventId> by_age;
    for (const std::uint64_t event : instance->events) {
      const SpooledProcess::Life* created = life(event, time);
      if (!created) return {};
      by_age[created->from] = id(event, time);
    }
    std::vector<EventId> events;
    events.reserve(by_age.size());
    for (const auto& [created, event] : by_age) events.push_back(event);
    return events;
  }

 private:
  const SpooledProcess& process_;
  EventId& next_;
  std::map<std::tuple<std::uint64_t, const void*, std::ptrdiff_t>, EventId> ids_;
};

class HostRowReader {
 public:
  HostRowReader(SpooledProcess& process, const Log& log, TraceBuilder& builder, ModuleFiles& modules,
                EventIds& events, SubtractionRows& subtractions, CallCosts& costs)
      : process_(process),
        log_(log),
        builder_(builder),
        events_(events),
        subtractions_(subtractions),
        costs_(costs),
        defined_(log),
        sites_(modules, builder) {}

  void read() {
    for_each_record(
        log_, [this](const records::Call& call) { add_call(call); },
        [this](const records::Elapsed& elapsed) { add_elapsed(elapsed); },
        [this](const records::Prefetch& prefetch) {
          if (const CallId call = std::exchange(copy_call_, no_id); call != no_id)
            process_.prefetches.emplace_back(call, prefetch);
        },
        [this](const records::Cost& cost) {
          if (const std::uint32_t api = defined_.get(cost.api, records::Type::api); api != no_id)
            costs_.add(static_cast<ApiId>(api), cost);
        },
        [this](const records::ClockRead& read) { add_clock_read(read); },
        [this](const records::Subtraction& seen) {
          subtractions_.add_seen(seen, process_.time(seen.time), sites_.resolve(seen.site).site);
        },
        [this](const records::Sample& sample) { add_own_sample(sample); },
        [this](const records::Fingerprint& print) {
          if (const SiteId site = sites_.resolve(print.site).site; site != no_id)
            builder_.draft().fingerprints.push_back(
                {site, print.value, static_cast<std::uint8_t>(print.roles)});
        },
        [this](const records::Task& task) {
          task_ = tasks_.try_emplace(task.task, tasks_.size()).first->second;
        },
        [this](const records::Api& api, std::string_view name) { define_api(api, name); },
        [this](const records::Stream& stream) { define_stream(stream); },
        [this](const records::Module& module, std::string_view path) { sites_.add(module, path); },
        [this](const records::Stack& stack, std::string_view addresses) { sites_.add(stack, addresses); },
        [this](const records::PythonFrame& frame, std::string_view names) { sites_.add(frame, names); });
  }

 private:
  ThreadId thread() {
    if (thread_ == no_id) thread_ = thread_of(process_, log_, builder_);
    return thread_;
  }

  void note_task(Time time) {
    if (std::exchange(noted_task_, task_) != task_)
      builder_.draft().task_switches.push_back({time, thread(), task_});
  }

  void define_api(const records::Api& api, std::string_view name) {
    if (api.kind > records::CallKind::stream_hold) return;
    // Unless its migrations are traced, all that is known of a prefetch is that it holds its stream.
    const bool copies =
        name.starts_with("cuMemPrefetchAsync") && process_.latest(records::Topic::migrations_traced);
    defined_.set(api.id, api.tag.type,
                 builder_.api({std::string(name), copies ? ApiKind::copy : static_cast<ApiKind>(api.kind)}));
  }

  void define_stream(const records::Stream& stream) {
    if (stream.kind > records::StreamKind::non_blocking) return;
    defined_.set(stream.id, stream.tag.type,
                 builder_.stream({.process = process_.id,
                                  .device = process_.device(stream.device, builder_.draft()),
                                  .context = stream.context,
                                  .number = stream.number,
                                  .kind = static_cast<StreamKind>(stream.kind)}));
  }

  void add_call(const records::Call& record) {
    Trace& draft = builder_.draft();
    const std::uint32_t api = defined_.get(record.api, records::Type::api);
    if (api == no_id) {
      process_.damaged = true;
      return;
    }
    const Interval span = process_.interval(record.start, record.end);
    Call call{.start = span.start,
              .end = span.end,
              .thread = thread(),
              .api = static_cast<ApiId>(api),
              .result = record.result,
              .stream = defined_.get(record.stream, records::Type::stream),
              .site = record.site ? sites_.resolve(record.site).site : no_id,
              .flags = record.captured ? call_flag::captured : std::uint8_t{0}};
    const ApiKind kind = draft.apis[api].kind;
    if (kind == ApiKind::graph_launch) {
      process_.has_graph_launches = true;
      if (events_.is(records::Object::empty_graph, record.handle, call.start)) call.flags |= call_flag::empty;
      if (const auto* graph = events_.life(record.handle, call.start);
          graph && launched_.insert(graph).second)
        process_.graph_kernels[draft.calls.size()] = graph->kernels;
      if (process_.has_stamps)
        process_.graph_events[draft.calls.size()] = events_.recorded_by(record.handle, call.start);
    } else {
      call.event = events_.id(record.handle, call.start);
    }
    if (kind == ApiKind::event_record &&
        events_.is(records::Object::untimed_event, record.handle, call.start)) {
      call.flags |= call_flag::timing_disabled;
    }
    if ((kind == ApiKind::launch || kind == ApiKind::graph_launch) && call.result == 0 && !record.captured) {
      const auto last = std::exchange(last_launch_, {{record.correlation, call.start}});
      if (last && last->first == record.correlation)
        process_.confused_from = std::min(last->second, process_.confused_from.value_or(latest_time));
    }
    constexpr std::uint16_t launch_failed = 719;
    process_.has_launch_failure |= call.result == launch_failed;
    note_task(call.start);
    const CallId id = draft.calls.push_back(call);
    if (submits(kind) || kind == ApiKind::event_record) process_.correlations.add(record.correlation, id);
    elapsed_call_ = kind == ApiKind::event_elapsed ? id : no_id;
    copy_call_ = kind == ApiKind::copy && call.result == 0 ? id : no_id;
  }

  void add_own_sample(const records::Sample& sample) {
    const SiteId site = sample.tid == 0 ? sites_.resolve(sample.level).site : no_id;
    if (site != no_id)
      builder_.draft().samples.push_back(
          {process_.time(sample.time), thread(), site, std::clamp<Duration>(Duration(sample.cpu), 0ns, 1h)});
  }

  void add_elapsed(const records::Elapsed& record) {
    const CallId call = std::exchange(elapsed_call_, no_id);
    if (call == no_id) return;
    const Time time = builder_.draft().calls[call].start;
    builder_.draft().elapsed_times.push_back(
        {call, events_.id(record.start, time), events_.id(record.stop, time), record.bits});
  }

  void add_clock_read(const records::ClockRead& record) {
    const auto [clock, is_new] = clocks_.try_emplace({record.function, record.clock});
    if (is_new) {
      if (const auto known = host_clock(record.function, record.clock))
        clock->second = builder_.clock(*known);
    }
    const std::optional<ClockId> id = clock->second;
    constexpr std::int64_t largest_value = std::int64_t{1} << 62;
    if (!id || record.value <= -largest_value || record.value >= largest_value) return;
    const SiteResolver::Resolved site = sites_.resolve(record.site);
    if (site.made_by_cuda) return;
    note_task(process_.time(record.time));
    const ClockReadId read = builder_.draft().clock_reads.push_back(
        {process_.time(record.time), Duration(record.value), thread(), *id, site.site, record.skipped});
    if (site.made_by_python) return subtractions_.add_python_read(read);
    if (site.site == no_id) return;
    const auto [reader, is_new_reader] = readers_.try_emplace({record.site, *id});
    if (is_new_reader) reader->second = subtractions_.reader(record, sites_.native_calls(record.site));
    subtractions_.add_native_read(read, reader->second);
  }

  SpooledProcess& process_;
  const Log& log_;
  TraceBuilder& builder_;
  EventIds& events_;
  SubtractionRows& subtractions_;
  CallCosts& costs_;
  Definitions defined_;
  SiteResolver sites_;
  std::map<std::pair<records::ClockFunction, std::uint16_t>, std::optional<ClockId>> clocks_;
  std::map<std::pair<std::uint32_t, ClockId>, std::uint32_t> readers_;
  std::unordered_map<std::uint64_t, TaskId> tasks_{{0, 0}};
  std::set<const SpooledProcess::Life*> launched_;
  TaskId task_ = 0;
  TaskId noted_task_ = 0;
  ThreadId thread_ = no_id;
  CallId elapsed_call_ = no_id;
  CallId copy_call_ = no_id;
  std::optional<std::pair<std::uint32_t, Time>> last_launch_;
};

}  // namespace

void add_host_rows(SpooledProcess& process, TraceBuilder& builder, ModuleFiles& modules,
                   EventId& next_event) {
  process.first_call = builder.draft().calls.size();
  EventIds events(process, next_event);
  SubtractionRows subtractions(builder);
  CallCosts costs;
  for (const Log& log : process.logs)
    HostRowReader(process, log, builder, modules, events, subtractions, costs).read();
  std::move(costs).finish(builder.draft());
  std::move(subtractions).finish();
  process.correlations.finish();
}

}  // namespace truelap::launch
