#include "core/model/trace_builder.h"

#include <limits>
#include <numeric>

#include "core/model/error.h"
#include "core/model/sort_pages.h"

namespace truelap {
namespace {

template <class Ids, class Key, class Entity>
auto intern(Ids& ids, const Key& key, std::vector<Entity>& entities, const Entity& entity) {
  using Id = typename Ids::mapped_type;
  const auto [place, is_new] = ids.try_emplace(key, static_cast<Id>(entities.size()));
  if (is_new) {
    if (entities.size() >= std::numeric_limits<Id>::max())
      throw Error("the trace has too many distinct names");
    entities.push_back(entity);
  }
  return place->second;
}

/// Returns the old id of each row, or nothing if the rows were in order.
template <auto Key, class Rows>
std::vector<std::uint32_t> sort_rows(Rows& rows) {
  const auto& keys = rows.template column<Key>();
  if (std::is_sorted(keys.begin(), keys.end())) return {};
  std::vector<std::uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&keys](auto a, auto b) { return keys[a] < keys[b]; });
  rows.for_each_column([&order](auto& values) {
    std::remove_reference_t<decltype(values)> sorted(values.size());
    for (std::size_t row = 0; row < order.size(); ++row) sorted[row] = values[order[row]];
    values = std::move(sorted);
  });
  return order;
}

template <auto Key, class Rows>
void sort_referred_rows(Rows& rows, std::initializer_list<std::vector<std::uint32_t>*> references) {
  const std::vector<std::uint32_t> old_ids = sort_rows<Key>(rows);
  if (old_ids.empty()) return;
  std::vector<std::uint32_t> new_ids(old_ids.size());
  for (std::uint32_t id = 0; id < old_ids.size(); ++id) new_ids[old_ids[id]] = id;
  for (std::vector<std::uint32_t>* column : references) {
    for (std::uint32_t& id : *column) {
      if (id < new_ids.size()) id = new_ids[id];
    }
  }
}

void sort_calls_and_operations(Trace& draft) {
  std::vector<CallId>& elapsed = draft.elapsed_times.column<&ElapsedTime::call>();
  std::vector<CallId>& stamped = draft.event_stamps.column<&EventStamp::call>();
  if (!draft.calls.is_paged() && !draft.operations.is_paged()) {
    sort_referred_rows<&Call::start>(
        draft.calls.plain(), {&draft.operations.plain().column<&Operation::call>(), &elapsed, &stamped});
    sort_rows<&Operation::start>(draft.operations.plain());
    return;
  }
  const MovedRows moved = sort_pages(draft.calls, [](const Call&) {});
  for (std::vector<CallId>* column : {&elapsed, &stamped})
    std::ranges::transform(*column, column->begin(), std::cref(moved));
  sort_pages(draft.operations, [&moved](Operation& operation) { operation.call = moved(operation.call); });
}

}  // namespace

ProcessId TraceBuilder::process(std::int64_t pid, const std::string& host) {
  return intern(processes_, std::pair{pid, host}, draft_.processes, Process{.pid = pid, .host = host});
}

ThreadId TraceBuilder::thread(ProcessId process, std::int64_t tid) {
  return intern(threads_, std::pair{process, tid}, draft_.threads, Thread{.process = process, .tid = tid});
}

StreamId TraceBuilder::stream(const Stream& stream) {
  const std::tuple key{stream.process, stream.device, stream.context, stream.number};
  const StreamId id = intern(streams_, key, draft_.streams, stream);
  if (stream.kind != StreamKind::unknown) draft_.streams[id].kind = stream.kind;
  return id;
}

NameId TraceBuilder::name(std::string_view name) {
  if (const auto known = names_.find(name); known != names_.end()) return known->second;
  const std::string text(name);
  return intern(names_, text, draft_.names, text);
}

WorkId TraceBuilder::work(const Work& work) {
  return intern(works_, work, draft_.works, work);
}

ApiId TraceBuilder::api(const Api& api) {
  return intern(apis_, api, draft_.apis, api);
}

ClockId TraceBuilder::clock(const HostClock& clock) {
  return intern(clocks_, clock, draft_.clocks, clock);
}

FrameId TraceBuilder::frame(const Frame& frame) {
  return intern(frames_, frame, draft_.frames, frame);
}

SiteId TraceBuilder::site(const Site& site) {
  return intern(sites_, site, draft_.sites, site);
}

std::shared_ptr<const Trace> TraceBuilder::finish() && {
  sort_calls_and_operations(draft_);
  sort_rows<&ElapsedTime::call>(draft_.elapsed_times);
  sort_rows<&EventStamp::call>(draft_.event_stamps);
  sort_referred_rows<&ClockRead::time>(draft_.clock_reads.plain(),
                                       {&draft_.subtractions.column<&Subtraction::stop>(),
                                        &draft_.subtractions.column<&Subtraction::start>()});
  sort_rows<&Subtraction::stop>(draft_.subtractions);
  sort_rows<&TaskSwitch::time>(draft_.task_switches);
  sort_rows<&Sample::time>(draft_.samples.plain());
  sort_rows<&Allocation::start>(draft_.allocations);
  sort_rows<&Migration::start>(draft_.migrations);
  sort_rows<&Overhead::start>(draft_.overheads);
  sort_rows<&Range::start>(draft_.ranges);
  sort_rows<&Condition::time>(draft_.conditions);
  validate(draft_);
  return std::make_shared<const Trace>(std::move(draft_));
}

}  // namespace truelap
