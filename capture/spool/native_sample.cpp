#include "capture/spool/native_sample.h"

#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <csignal>

#include "capture/spool/modules.h"
#include "capture/spool/thread_log.h"

namespace truelap::spool {
namespace {

/// Its default is to be ignored, so one that arrives after an exec does no harm.
constexpr int sample_signal = SIGURG;

__thread std::int64_t cpu_at_last_sample [[gnu::tls_model("initial-exec")]];

struct Interrupted {
  std::array<std::uintptr_t, StackCache::deepest> addresses;
  std::size_t depth = 0;
};

_Unwind_Reason_Code add_interrupted_frame(_Unwind_Context* context, void* data) {
  auto& [addresses, depth] = *static_cast<Interrupted*>(data);
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  // Stacks hold return addresses, which lie after the instruction that they stand for.
  if (address != 0 && (depth > 0 || was_interrupted != 0)) addresses[depth++] = address + was_interrupted;
  return depth == addresses.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

void log_own_stack(ThreadLog& log) {
  const std::int64_t time = now();
  Interrupted stack;
  _Unwind_Backtrace(add_interrupted_frame, &stack);
  const std::string_view bytes(reinterpret_cast<const char*>(stack.addresses.data()),
                               stack.depth * sizeof(std::uintptr_t));
  const std::uint64_t key = mix_bytes(key_of(Key::stack), bytes);
  std::uint32_t id = log.known(key);
  if (id == 0) {
    for (std::size_t level = 0; level < stack.depth; ++level) define_module(log, stack.addresses[level]);
    log.append(records::Stack{.id = id = log.define(key)}, bytes);
  }
  timespec used{};
  process.read_clock(CLOCK_THREAD_CPUTIME_ID, &used);
  const std::int64_t before = std::exchange(cpu_at_last_sample, nanoseconds(used));
  log.append(
      records::Sample{.level = id, .time = time, .cpu = before == 0 ? 0 : cpu_at_last_sample - before});
}

void take_sample(int /*signal*/) {
  if (!this_thread.log) return;
  if (const CurrentLog log; log) {
    const SlowPath slow(*log);
    log->own_stack().run([&log] { log_own_stack(*log); });
  }
}

}  // namespace

bool prepare_native_samples() {
  struct sigaction action {};
  if (sigaction(sample_signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return false;
  action.sa_handler = take_sample;
  action.sa_flags = SA_RESTART;
  return sigaction(sample_signal, &action, nullptr) == 0;
}

void ask_for_sample(std::int32_t tid) {
  syscall(SYS_tgkill, getpid(), tid, sample_signal);
}

}  // namespace truelap::spool
