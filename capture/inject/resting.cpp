#include "capture/inject/resting.h"

#include <cstdlib>

#include "capture/inject/calls.h"
#include "capture/inject/flusher.h"
#include "capture/inject/kinds.h"
#include "capture/inject/libraries.h"
#include "capture/inject/outstanding.h"

namespace truelap::inject {
namespace {

/// Before a delay ends. It is three of the thread's rounds, and shows the work that is ahead in the queue.
constexpr std::int64_t wake_early = 300'000'000;
/// After a range closes. Waking holds the program up, so a range that opens at every step is not worth it.
constexpr std::int64_t rest_late = 1'000'000'000;

std::atomic<bool> is_awake = false;
std::atomic<bool> has_managed_memory = false;
std::atomic<bool> may_trace_whole_graphs = false, has_graphs = false, is_ready_for_graphs = false;
bool are_kinds_enabled = false;

bool is_over() {
  return spool::now() > spool::recording_ends();
}

bool is_needed() {
  records::Control& control = *spool::process.control;
  const std::int64_t time = spool::now(), closed = std::atomic_ref(control.range_closed).load();
  const bool is_in_range = control.range == records::CaptureRange::whole || spool::process.open_ranges > 0 ||
                           (closed != 0 && time < closed + rest_late);
  return is_in_range && time + wake_early >= control.from && !is_over();
}

void rest() {
  follow_logged_calls(false);
  if (has_whole_graphs() || (cuda.version < records::cupti_13_update_1 && !is_over())) return;
  are_kinds_enabled = false;
  disable_kinds();
}

void restore_kinds() {
  if (are_kinds_enabled) return;
  outstanding.forget();
  are_kinds_enabled = enable_kinds();
}

/// No call is logged before its work would be traced.
void wake() {
  restore_kinds();
  follow_logged_calls(true);
  is_awake = true;
}

void prepare_for_graphs() {
  if (!is_over()) restore_kinds();
  if (!is_over() && are_kinds_enabled) enable_whole_graphs();
  is_ready_for_graphs = true;
}

}  // namespace

bool start_awake(bool is_late) {
  may_trace_whole_graphs =
      !is_late && !spool::process.control->graph_nodes && cuda.version >= records::cupti_12_6;
  is_awake = are_kinds_enabled = enable_kinds();
  if (are_kinds_enabled && has_managed_memory) enable_migrations();
  return are_kinds_enabled;
}

void review_rest() {
  if (has_graphs && !is_ready_for_graphs) prepare_for_graphs();
  if (is_awake && !is_needed() && !outstanding.any()) {
    // In this order, a thread that opens a range meanwhile is either seen below or asks for a review.
    is_awake = false;
    if (!is_needed()) rest();
  }
  if (!is_awake && is_needed()) wake();
  if (is_awake && are_kinds_enabled && has_managed_memory) enable_migrations();
}

void open_range() {
  spool::open_range([] {
    if (!is_awake) ask_for_review();
  });
}

bool expect_migrations() {
  if (!spool::process.control->trace_gpu || has_managed_memory ||
      std::getenv(records::no_migrations_variable) || has_managed_memory.exchange(true))
    return false;
  ask_for_review();
  return true;
}

bool expect_graphs() {
  if (!may_trace_whole_graphs || is_ready_for_graphs) return false;
  has_graphs = true;
  ask_for_review();
  return true;
}

}  // namespace truelap::inject
