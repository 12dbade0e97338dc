// Later versions of CUPTI's records add fields at the end, so the versions named here read all of them.

#include "capture/inject/activity.h"

#include <optional>

#include "capture/inject/outstanding.h"

namespace truelap::inject {
namespace {

template <class Record>
const Record& as(const CUpti_Activity& activity) {
  return reinterpret_cast<const Record&>(activity);
}

/// Calls `visit(record)` with the activity's own type if it is an operation.
template <class Visit>
void visit_operation(const CUpti_Activity& activity, Visit visit) {
  switch (activity.kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: return visit(as<CUpti_ActivityKernel9>(activity));
    case CUPTI_ACTIVITY_KIND_MEMCPY: return visit(as<CUpti_ActivityMemcpy5>(activity));
    case CUPTI_ACTIVITY_KIND_MEMCPY2: return visit(as<CUpti_ActivityMemcpyPtoP4>(activity));
    case CUPTI_ACTIVITY_KIND_MEMSET: return visit(as<CUpti_ActivityMemset4>(activity));
    case CUPTI_ACTIVITY_KIND_GRAPH_TRACE: return visit(as<CUpti_ActivityGraphTrace>(activity));
    default: return;
  }
}

std::uint32_t work_id(spool::ThreadLog& log, records::Work work, std::string_view name = {}) {
  const std::string_view bytes(reinterpret_cast<const char*>(&work), sizeof work);
  const std::uint64_t key = spool::mix_bytes(spool::mix_bytes(spool::key_of(spool::Key::work), bytes), name);
  if (const std::uint32_t id = log.known(key)) return id;
  work.id = log.define(key);
  log.append(work, name);
  return work.id;
}

std::uint32_t work_of(spool::ThreadLog& log, const CUpti_ActivityKernel9& kernel) {
  const auto count = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
  return work_id(log,
                 {.kind = records::WorkKind::kernel,
                  .detail = kernel.registersPerThread,
                  .grid = {count(kernel.gridX), count(kernel.gridY), count(kernel.gridZ)},
                  .block = {count(kernel.blockX), count(kernel.blockY), count(kernel.blockZ)},
                  .bytes = count(kernel.staticSharedMemory + kernel.dynamicSharedMemory)},
                 kernel.name ? kernel.name : "");
}

std::uint32_t work_of(spool::ThreadLog& log, const CUpti_ActivityMemset4& fill) {
  return work_id(log, {.kind = records::WorkKind::memset, .bytes = fill.bytes});
}

std::uint32_t work_of(spool::ThreadLog& log, const CUpti_ActivityGraphTrace& graph) {
  return work_id(log, {.kind = records::WorkKind::graph, .detail = graph.graphId});
}

template <class Copy>
std::uint32_t work_of(spool::ThreadLog& log, const Copy& copy) {
  const auto has = [&copy](CUpti_ActivityMemoryKind kind) {
    return copy.srcKind == kind || copy.dstKind == kind;
  };
  const std::uint32_t memory = has(CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE) ? records::pageable_copy
                               : has(CUPTI_ACTIVITY_MEMORY_KIND_PINNED) ? records::pinned_copy
                                                                        : 0;
  return work_id(log,
                 {.kind = records::WorkKind::copy, .detail = copy.copyKind | memory, .bytes = copy.bytes});
}

template <class Record>
bool has_finished(const Record& record) {
  return record.start != 0 && record.end >= record.start;
}

/// Once it is on, CUPTI traces through pauses. What was submitted well after the
/// last recorded call is not worth spooling. Threads race to store that call, hence the slack.
bool is_wanted(std::uint32_t correlation) {
  constexpr std::int32_t slack = 4096;
  const std::uint32_t latest = spool::process.latest_call.load(std::memory_order_relaxed);
  return static_cast<std::int32_t>(correlation - latest) < slack || spool::recording();
}

std::optional<records::OverheadKind> overhead_kind(std::uint32_t kind) {
  // By number: the last three are newer than the oldest headers that build the recorder.
  constexpr std::uint32_t module_loading = 4 << 16;
  constexpr std::uint32_t function_loading = 5 << 16;
  constexpr std::uint32_t command_buffer_full = 6 << 16;
  switch (kind) {
    case CUPTI_ACTIVITY_OVERHEAD_UNKNOWN: return std::nullopt;
    case CUPTI_ACTIVITY_OVERHEAD_DRIVER_COMPILER:
    case module_loading:
    case function_loading: return records::OverheadKind::setup;
    case command_buffer_full: return records::OverheadKind::queue_full;
    default: return records::OverheadKind::tracer;
  }
}

void log_overhead(spool::ThreadLog& log, const CUpti_ActivityOverhead& overhead) {
  const std::optional<records::OverheadKind> kind = overhead_kind(overhead.overheadKind);
  if (!kind || overhead.objectKind != CUPTI_ACTIVITY_OBJECT_THREAD || !has_finished(overhead)) return;
  if (static_cast<std::int64_t>(overhead.start) > spool::recording_ends()) return;
  log.append(records::Overhead{.kind = *kind,
                               .start = static_cast<std::int64_t>(overhead.start),
                               .end = static_cast<std::int64_t>(overhead.end),
                               .tid = static_cast<std::int32_t>(overhead.objectId.pt.threadId)});
}

void log_stamp([[maybe_unused]] spool::ThreadLog& log, [[maybe_unused]] const CUpti_Activity& activity) {
#if CUDA_VERSION >= 12080
  const auto& event = as<CUpti_ActivityCudaEvent2>(activity);
  if (!is_wanted(event.correlationId)) return;
  log.append(records::Stamp{.correlation = event.correlationId,
                            .time = static_cast<std::int64_t>(event.deviceTimestamp),
                            .event = event.eventId});
#endif
}

void log_migration(spool::ThreadLog& log, const CUpti_ActivityUnifiedMemoryCounter2& move) {
  using Cause = records::MigrationCause;
  if (!has_finished(move) || static_cast<std::int64_t>(move.start) > spool::recording_ends()) return;
  const bool to_host = move.counterKind == CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH;
  // What CUPTI calls a prefetch is the driver's guess at the next fault.
  const Cause cause = move.flags == CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_USER       ? Cause::prefetch
                      : move.flags == CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_EVICTION ? Cause::eviction
                                                                                             : Cause::fault;
  log.append(records::Migration{.cause = cause,
                                .to_host = to_host,
                                .device = static_cast<std::uint16_t>(to_host ? move.srcId : move.dstId),
                                .start = static_cast<std::int64_t>(move.start),
                                .end = static_cast<std::int64_t>(move.end),
                                .address = move.address,
                                .bytes = move.value});
}

}  // namespace

bool is_finished_operation(const CUpti_Activity& activity) {
  bool finished = false;
  visit_operation(activity, [&finished](const auto& record) { finished = has_finished(record); });
  return finished;
}

void log_activity(spool::ThreadLog& log, const CUpti_Activity& activity, bool provisional) {
  if (activity.kind == CUPTI_ACTIVITY_KIND_OVERHEAD) log_overhead(log, as<CUpti_ActivityOverhead>(activity));
  if (activity.kind == CUPTI_ACTIVITY_KIND_CUDA_EVENT) log_stamp(log, activity);
  if (activity.kind == CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER)
    log_migration(log, as<CUpti_ActivityUnifiedMemoryCounter2>(activity));
  visit_operation(activity, [&](const auto& record) {
    if (!provisional) {
      outstanding.reported(record.correlationId,
                           activity.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && record.graphId == 0);
    }
    if (!has_finished(record) || !is_wanted(record.correlationId)) return;
    log.append(records::Operation{.work = work_of(log, record),
                                  .start = static_cast<std::int64_t>(record.start),
                                  .end = static_cast<std::int64_t>(record.end),
                                  .correlation = record.correlationId,
                                  .context = record.contextId,
                                  .stream = record.streamId,
                                  .device = static_cast<std::uint16_t>(record.deviceId),
                                  .provisional = provisional});
  });
}

}  // namespace truelap::inject
