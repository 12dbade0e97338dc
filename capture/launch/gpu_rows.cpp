#include <fmt/format.h>

#include "capture/launch/spooled_process.h"

namespace truelap::launch {
namespace {

std::string work_name(const records::Work& work, std::string_view kernel) {
  // In the order of CUpti_ActivityMemcpyKind.
  static constexpr std::array directions{"",      " HtoD", " DtoH", " HtoA", " AtoH", " AtoA",
                                         " AtoD", " DtoA", " DtoD", " HtoH", " PtoP"};
  switch (work.kind) {
    case records::WorkKind::copy: {
      const std::uint32_t direction = work.detail % records::pageable_copy;
      return fmt::format("Copy{}", direction < directions.size() ? directions[direction] : "");
    }
    case records::WorkKind::memset: return "Memset";
    case records::WorkKind::graph: return fmt::format("Graph {}", work.detail);
    default: return std::string(kernel);
  }
}

HostMemory memory_of(const records::Work& work) {
  if (work.kind != records::WorkKind::copy) return HostMemory::unknown;
  return (work.detail & records::pageable_copy) != 0 ? HostMemory::pageable
         : (work.detail & records::pinned_copy) != 0 ? HostMemory::pinned
                                                     : HostMemory::unknown;
}

class GpuRowReader {
 public:
  GpuRowReader(SpooledProcess& process, TraceBuilder& builder)
      : process_(process), builder_(builder), draft_(builder.draft()) {}

  void read(const Log& log) {
    Definitions defined(log);
    for_each_record(
        log, [&](const records::Operation& operation) { add_operation(operation, defined); },
        [&](const records::Work& work, std::string_view name) { define_work(work, name, defined); },

        [&](const records::Overhead& overhead) { add_overhead(overhead); });
  }

  /// Takes the provisional operations whose final record never came.
  void add_provisional() {
    const auto key = [](const Operation& o) { return std::tuple{o.call, o.stream, o.start}; };
    std::map<std::tuple<CallId, StreamId, Time>, Operation> missing;
    std::vector<bool> has_provisional(draft_.calls.size());
    for (const Operation& operation : provisional_) {
      missing.emplace(key(operation), operation);
      has_provisional[operation.call] = true;
    }
    for (OperationId id = process_.first_operation; id < draft_.operations.size(); ++id) {
      const Operation operation = draft_.operations[id];
      if (operation.call != no_id && has_provisional[operation.call]) missing.erase(key(operation));
    }
    for (const auto& [unused, operation] : missing) draft_.operations.push_back(operation);
  }

 private:
  StreamId stream_of(const records::Operation& record) {
    const auto [place, is_new] = streams_.try_emplace(std::uint64_t{record.context} << 32 | record.stream);
    if (is_new) {
      place->second = builder_.stream({.process = process_.id,
                                       .device = process_.device(record.device, draft_),
                                       .context = record.context,
                                       .number = record.stream});
    }
    return place->second;
  }

  void define_work(const records::Work& record, std::string_view name, Definitions& defined) {
    if (record.kind > records::WorkKind::graph) return;
    works_.push_back({record, name});
    defined.set(record.id, record.tag.type, static_cast<std::uint32_t>(works_.size() - 1));
  }

  WorkId work_at(std::uint32_t index) {
    auto& [record, name, id] = works_[index];
    if (id != no_id) return id;
    return id = builder_.work({.kind = static_cast<WorkKind>(record.kind),
                               .name = builder_.name(work_name(record, name)),
                               .grid = std::to_array(record.grid),
                               .block = std::to_array(record.block),
                               .registers = record.kind == records::WorkKind::kernel ? record.detail : 0,
                               .bytes = record.bytes,
                               .memory = memory_of(record)});
  }

  void add_operation(const records::Operation& record, const Definitions& defined) {
    const std::uint32_t work = defined.get(record.work, records::Type::work);
    if (work == no_id) {
      process_.damaged = true;
      return;
    }
    const Interval span = process_.interval(record.start, record.end);
    const CallId call = process_.correlations.call_of(record.correlation);
    if (call == no_id && (record.provisional || process_.is_within_pause(span))) return;
    const Operation operation{span.start, span.end, call, stream_of(record), work_at(work)};
    if (draft_.works[operation.work].kind == WorkKind::graph) {
      if (const auto first = process_.graph_kernels.find(call); first != process_.graph_kernels.end())
        draft_.works[operation.work].graph_kernels = first->second;
    }
    if (!record.provisional) {
      draft_.operations.push_back(operation);
      return;
    }
    // CUPTI may have been half-way through converting its times from the GPU's clock.
    const Time submitted = draft_.calls[call].start;
    if (span.start > submitted - 1ms && span.end < submitted + 24h) provisional_.push_back(operation);
  }

  void add_overhead(const records::Overhead& record) {
    const auto thread = process_.threads.find(record.tid);
    const Interval span = process_.interval(record.start, record.end);
    if (thread == process_.threads.end() || record.kind > records::OverheadKind::queue_full ||
        process_.is_within_pause(span)) {
      return;
    }
    draft_.overheads.push_back(
        {span.start, span.end, thread->second, static_cast<OverheadKind>(record.kind)});
  }

  struct DefinedWork {
    records::Work record;
    std::string_view name;
    WorkId id = no_id;
  };

  SpooledProcess& process_;
  TraceBuilder& builder_;
  Trace& draft_;

  std::unordered_map<std::uint64_t, StreamId> streams_;
  std::vector<DefinedWork> works_;
  std::vector<Operation> provisional_;
};

}  // namespace

void add_gpu_rows(SpooledProcess& process, TraceBuilder& builder) {
  static_assert(static_cast<int>(records::WorkKind::graph) == static_cast<int>(WorkKind::graph) &&
                static_cast<int>(records::OverheadKind::queue_full) ==
                    static_cast<int>(OverheadKind::queue_full));
  process.first_operation = builder.draft().operations.size();
  GpuRowReader reader(process, builder);
  for (const Log& log : process.logs) reader.read(log);
  if (!process.latest(records::Topic::finished)) reader.add_provisional();
}

}  // namespace truelap::launch
