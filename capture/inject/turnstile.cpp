#include "capture/inject/turnstile.h"

#include <array>
#include <atomic>
#include <span>
#include <utility>

#include "capture/inject/libraries.h"

namespace truelap::inject::turnstile {
namespace {

/// CUPTI sees a call some way before the recorder does, so a thread may be inside unseen. This is many times
/// what it needs to arrive.
constexpr long unseen_ns = 200'000;
/// The same for a whole call that began while its callback was off.
constexpr long unseen_call_ns = 2'000'000;
/// No thread of the program is held for longer, whatever has happened to the one that holds it.
constexpr std::int64_t longest_hold = 2'000'000'000;
/// After so many calls in a row from one thread, another is most unlikely to be arriving just then.
constexpr int calls_alone = 64;

enum class Callbacks : std::uint8_t { on, lapsing, switching, off };

CUpti_SubscriberHandle turnstile_subscriber = nullptr;
std::array<CUpti_CallbackId, 512> added;
std::size_t added_count = 0;
std::atomic<Callbacks> callbacks = Callbacks::off;
std::atomic<std::uint32_t> subscription = 0;
std::atomic<bool> is_closed = false;
alignas(64) std::atomic<int> inside = 0;
std::atomic<const void*> last_to_leave = nullptr;

struct Caller {
  std::uint32_t inside_of;  ///< A subscription, or zero. A call that outlasts its own is never seen to leave.
  int calls_in_a_row;
};
__thread Caller caller [[gnu::tls_model("initial-exec")]];

void pause(long nanoseconds) {
  const timespec length{.tv_nsec = nanoseconds};
  nanosleep(&length, nullptr);
}

template <class IsDone>
bool await(std::int64_t patience, IsDone is_done) {
  for (const std::int64_t deadline = spool::now() + patience; !is_done(); pause(20'000)) {
    if (spool::now() > deadline) return false;
  }
  return true;
}

bool enable_all() {
  for (const CUpti_CallbackId id : std::span(added.data(), added_count)) {
    if (!succeeded(cuda.cuptiEnableCallback(1, turnstile_subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id),
                   "following calls"))
      return false;
  }
  return true;
}

/// Returns what they were, and leaves them `switching` for the caller to set.
Callbacks take_switch() {
  Callbacks before = Callbacks::switching;
  await(longest_hold,
        [&] { return (before = callbacks.exchange(Callbacks::switching)) != Callbacks::switching; });
  return before;
}

/// The calling thread is the one inside.
void switch_off_if_alone() {
  if (last_to_leave.exchange(&caller) != &caller) caller.calls_in_a_row = 0;
  Callbacks lapsing = Callbacks::lapsing;
  if (++caller.calls_in_a_row % calls_alone != 0 || inside != 1 ||
      !callbacks.compare_exchange_strong(lapsing, Callbacks::switching))
    return;
  for (std::size_t at = 0; at < added_count && inside == 1; ++at)
    cuda.cuptiEnableCallback(0, turnstile_subscriber, CUPTI_CB_DOMAIN_DRIVER_API, added[at]);
  callbacks = Callbacks::off;
}

}  // namespace

void reset(CUpti_SubscriberHandle subscriber) {
  turnstile_subscriber = subscriber;
  added_count = 0;
  ++subscription;
  inside = 0;
  callbacks = Callbacks::off;
}

void add_callback(CUpti_CallbackId id) {
  if (added_count < added.size()) added[added_count++] = id;
}

bool keep_callbacks_on() {
  const bool are_on = take_switch() != Callbacks::off || enable_all();
  callbacks = Callbacks::on;
  return are_on;
}

void let_callbacks_lapse() {
  Callbacks on = Callbacks::on;
  callbacks.compare_exchange_strong(on, Callbacks::lapsing);
}

bool close(std::int64_t patience) {
  if (callbacks != Callbacks::on) {
    keep_callbacks_on();
    pause(unseen_call_ns);
  }
  is_closed = true;
  pause(unseen_ns);
  if (!await(patience, [] { return inside == 0; })) open();
  if (is_closed) pause(unseen_ns);
  return is_closed;
}

void open() {
  is_closed = false;
}

void enter(bool may_lapse) {
  if (const std::uint32_t now = subscription; std::exchange(caller.inside_of, now) != now) ++inside;
  if (is_closed) {
    --inside;
    await(longest_hold, [] { return !is_closed; });
    ++inside;
  }
  if (!may_lapse || callbacks < Callbacks::switching) return;
  // It came in as they went off, and must not leave until they are on again.
  const Callbacks before = take_switch();
  if (before == Callbacks::off) enable_all();
  callbacks = before == Callbacks::off ? Callbacks::lapsing : before;
}

void leave() {
  if (std::exchange(caller.inside_of, 0) != subscription) return;
  if (callbacks.load(std::memory_order_relaxed) == Callbacks::lapsing) switch_off_if_alone();
  --inside;
}

}  // namespace truelap::inject::turnstile
