#include "capture/inject/resting.h"

#include <link.h>

#include <cstdlib>
#include <cstring>

#include "capture/inject/calls.h"
#include "capture/inject/flusher.h"
#include "capture/inject/kinds.h"
#include "capture/inject/libraries.h"
#include "capture/inject/outstanding.h"
#include "capture/inject/streams.h"
#include "capture/inject/turnstile.h"

namespace truelap::inject {
namespace {

/// Before a delay ends. It is three of the thread's rounds, and shows the work that is ahead in the queue.
constexpr std::int64_t wake_early = 300'000'000;
/// After a range closes. Waking holds the program up, so a range that opens at every step is not worth it.
constexpr std::int64_t rest_late = 1'000'000'000;
/// For the threads that are inside a call, while the others are held. A call that takes longer is waiting for
/// the GPU, and then tracing costs little.
constexpr std::int64_t rest_patience = 2'000'000, between_tries = 500'000'000;

std::atomic<bool> is_awake = false;
std::atomic<bool> has_managed_memory = false;
bool are_kinds_enabled = false;
bool may_switch_kinds = false;
std::int64_t next_try = 0;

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

bool enable_kinds_once() {
  return are_kinds_enabled = are_kinds_enabled || enable_kinds();
}

bool may_rest() {
  return (is_over() || may_switch_kinds) && !has_whole_graphs();
}

void rest() {
  if (!may_rest() || spool::now() < next_try) return;
  if (!disable_kinds(rest_patience)) {
    next_try = spool::now() + between_tries;
    return;
  }
  are_kinds_enabled = false;
  ignore_logged_calls();
  turnstile::let_callbacks_lapse();
}

/// No call is logged before its work would be traced.
void wake() {
  enable_kinds_once();
  follow_logged_calls();
  is_awake = true;
}

/// Its graphs fail on the GPU, with error 719, when CUPTI 13.0 traces them whole.
bool has_xla() {
  const auto is_xla = [](dl_phdr_info* module, std::size_t, void*) -> int {
    return std::strstr(module->dlpi_name, "/jaxlib/") || std::strstr(module->dlpi_name, "/libtensorflow");
  };
  return dl_iterate_phdr(is_xla, nullptr) != 0;
}

}  // namespace

bool start_or_rest(bool is_late) {
  const records::Control& control = *spool::process.control;
  const bool has_pauses = control.range != records::CaptureRange::whole || control.from != 0 ||
                          spool::recording_ends() != records::never;
  const bool wants_whole_graphs = std::getenv(records::whole_graphs_variable) != nullptr;
  // Event timestamps have only been seen to work from the start.
  may_switch_kinds = has_pauses && !is_late && !control.graph_nodes && !control.event_timestamps &&
                     !wants_whole_graphs && cuda.version >= records::cupti_13_update_1;
  are_kinds_enabled = false;
  is_awake = is_late || is_needed();
  if (!is_awake) ignore_logged_calls();
  if (is_awake && !follow_logged_calls()) return false;
  if ((is_awake || !may_switch_kinds) && !enable_kinds_once()) return false;
  if (!may_switch_kinds && !is_late && !control.graph_nodes && cuda.version >= records::cupti_12_6) {
    if (wants_whole_graphs || !has_xla()) {
      enable_whole_graphs();
    } else {
      spool::note(records::Topic::has_xla);
    }
  }
  if (is_late) describe_device_in_use();
  if (has_managed_memory) enable_migrations();
  return true;
}

void review_rest() {
  if ((is_awake || (are_kinds_enabled && may_rest())) && !is_needed() && !outstanding.any()) {
    // In this order, a thread that opens a range meanwhile is either seen below or asks for a review.
    is_awake = false;
    if (!is_needed()) rest();
  }
  if (!is_awake && is_needed()) wake();
  if (is_awake && are_kinds_enabled && has_managed_memory) enable_migrations();
}

void open_range() {
  spool::open_range([] {
    if (is_awake) return;
    if (ask_for_review() && !is_any_stream_capturing()) describe_device_in_use();
  });
}

bool expect_migrations() {
  if (!spool::process.control->trace_gpu || has_managed_memory ||
      std::getenv(records::no_migrations_variable) || has_managed_memory.exchange(true))
    return false;
  return ask_for_review();
}

}  // namespace truelap::inject
