#include "capture/inject/kinds.h"

#include <algorithm>
#include <array>

#include "capture/inject/libraries.h"
#include "capture/inject/turnstile.h"
#include "capture/spool/thread_log.h"

namespace truelap::inject {
namespace {

using records::Topic;

std::array<CUpti_ActivityKind, 8> enabled_kinds;
std::size_t enabled_count = 0;
bool asked_for_migrations = false;
bool traced_whole_graphs = false;
std::atomic<bool> has_graphs = false;

bool enable(CUpti_ActivityKind kind, const char* action, Topic topic = Topic::cupti_failed) {
  if (!succeeded(cuda.cuptiActivityEnable(kind), action, topic)) return false;
  const auto end = enabled_kinds.begin() + enabled_count;
  if (std::find(enabled_kinds.begin(), end, kind) == end) enabled_kinds[enabled_count++] = kind;
  return true;
}

void enable_event_stamps(bool were_asked_for) {
  // From 12.9 the records have stamps, and from 13 they must be asked for.
  const char* action = "asking for event timestamps, which need CUPTI 12.9";
  const CUptiResult asked = cuda.enable_event_timestamps          ? cuda.enable_event_timestamps(1)
                            : cuda.version >= records::cupti_12_9 ? CUPTI_SUCCESS
                                                                  : CUPTI_ERROR_NOT_SUPPORTED;
  if ((asked == CUPTI_SUCCESS || were_asked_for) && succeeded(asked, action, Topic::feature_missing))
    enable(CUPTI_ACTIVITY_KIND_CUDA_EVENT, action, Topic::feature_missing);
}

}  // namespace

bool enable_kinds() {
  const records::Control& control = *spool::process.control;
  if (!enable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, "tracing kernels")) return false;
  enable(CUPTI_ACTIVITY_KIND_MEMCPY, "tracing copies");
  enable(CUPTI_ACTIVITY_KIND_MEMCPY2, "tracing copies between GPUs");
  enable(CUPTI_ACTIVITY_KIND_MEMSET, "tracing memsets");
  enable(CUPTI_ACTIVITY_KIND_OVERHEAD, "tracing overheads", Topic::feature_missing);
  if (control.event_timestamps || control.graph_nodes) enable_event_stamps(control.event_timestamps != 0);
  return true;
}

void enable_migrations() {
  if (std::exchange(asked_for_migrations, true)) return;
  const auto counter = [](CUpti_ActivityUnifiedMemoryCounterKind kind) {
    return CUpti_ActivityUnifiedMemoryCounterConfig{
        .scope = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES, .kind = kind, .enable = 1};
  };
  std::array counters{counter(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD),
                      counter(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH),
                      counter(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD)};
  const char* action = "tracing unified memory";
  if (succeeded(cuda.cuptiActivityConfigureUnifiedMemoryCounter(counters.data(), counters.size()), action,
                Topic::feature_missing) &&
      enable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER, action, Topic::feature_missing))
    spool::note(Topic::migrations_traced);
}

void enable_whole_graphs() {
  traced_whole_graphs = enable(CUPTI_ACTIVITY_KIND_GRAPH_TRACE, "tracing graphs", Topic::feature_missing);
  if (traced_whole_graphs) spool::note(Topic::whole_graphs);
}

bool has_whole_graphs() {
  return traced_whole_graphs;
}

void note_graph() {
  has_graphs.store(true, std::memory_order_relaxed);
}

bool disable_kinds(std::int64_t patience) {
  if (enabled_count > 0 && !turnstile::close(patience)) return false;
  asked_for_migrations = false;
  const bool keeps_kernels = traced_whole_graphs || cuda.version < records::cupti_13_update_1;
  while (enabled_count > 0) {
    const CUpti_ActivityKind kind = enabled_kinds[--enabled_count];
    // When the last kind goes, CUPTI 13.0 stops following the graphs that it has prepared. This one is rare.
    if (kind == CUPTI_ACTIVITY_KIND_MEMCPY2 && has_graphs) continue;
    if (kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL || !keeps_kernels) cuda.cuptiActivityDisable(kind);
  }
  turnstile::open();
  return true;
}

}  // namespace truelap::inject
