// The C library's clock functions. Each returns just what the real one did.

#include <sys/resource.h>
#include <sys/time.h>

#include <ctime>
#include <optional>

#include "capture/clocks/callers.h"
#include "capture/clocks/next_function.h"
#include "capture/clocks/python_subtraction.h"
#include "capture/spool/thread_log.h"

namespace truelap::clocks {
namespace {

using records::ClockFunction;
using Value = std::optional<std::int64_t>;

constinit NextFunction<int(clockid_t, timespec*)> next_clock_gettime("clock_gettime");
constinit NextFunction<int(timeval*, void*)> next_gettimeofday("gettimeofday");
constinit NextFunction<clock_t()> next_clock("clock");
constinit NextFunction<time_t(time_t*)> next_time("time");
constinit NextFunction<int(timespec*, int)> next_timespec_get("timespec_get");
constinit NextFunction<int(int, rusage*)> next_getrusage("getrusage");

/// A lookup takes the loader's lock and kilobytes of stack, which a forked child or a fibre may not have.
[[gnu::constructor]] void find_next_functions() {
  next_clock_gettime.get();
  next_gettimeofday.get();
  next_clock.get();
  next_time.get();
  next_timespec_get.get();
  next_getrusage.get();
}

std::int64_t nanoseconds_of(const timeval& time) {
  return time.tv_sec * 1'000'000'000 + time.tv_usec * 1000;
}

/// Python's locks, sleeps and GIL take their deadlines from these.
bool serves_python_deadlines(ClockFunction function, clockid_t clock) {
  return function == ClockFunction::gettimeofday || clock == CLOCK_MONOTONIC;
}

/// Returns `read()`, and logs what `value_of` makes of its result. A new stack takes microseconds to unwind,
/// so that comes before a read that seems to start a span and after one that seems to stop it.
template <class Read, class ValueOf>
[[gnu::noinline]] auto logged_read(Caller caller, ClockFunction function, clockid_t clock, Read read,
                                   ValueOf value_of) {
  if (!spool::recording()) return read();
  const auto intervene = spool::process.before_clock_read.load(std::memory_order_acquire);
  const spool::Visit visit = intervene ? intervene() : spool::Visit{};
  decltype(read()) result{};
  std::int64_t time = 0;
  const auto take_value = [&] {
    result = read();
    // Two reads are told apart by their values, so the second of two that are all but simultaneous is taken
    // again.
    constexpr int most_retries = 16;  // Enough for 238 ns, and an end for a clock that moves in steps.
    for (int retry = 0; caller == Caller::python && clock == CLOCK_REALTIME && retry < most_retries &&
                        repeats_last_float(value_of(result).value_or(0));
         ++retry)
      result = read();
    time = spool::now();
  };
  // A thread's log takes far longer to make, and the thread that runs host functions is there to stop a span.
  const spool::ThreadLog* known = spool::this_thread.log;
  const bool stops =
      known ? known->work_was_submitted() : spool::process.has_host_functions.load(std::memory_order_relaxed);
  if (stops) take_value();
  const spool::CurrentLog log;
  if (!log) return stops ? result : read();
  const bool may_be_deadline = caller == Caller::python && serves_python_deadlines(function, clock);
  const auto [site, is_python_timer] = log->reader(may_be_deadline);
  const bool is_for_python =
      site != 0 && (is_python_timer || (caller == Caller::python && clock == CLOCK_REALTIME));
  if (is_for_python) watch_subtractions(*log, site, is_python_timer);
  if (!stops) take_value();
  if (site == 0) return result;
  log->note_clock_read();
  log->note_visit(site, visit);
  if (const Value value = value_of(result)) {
    if (is_for_python) expect_subtraction(clock, *value);
    log->append_polled(spool::key_of(spool::Key::poll, std::uint64_t{site} << 16 | clock, log->task()),
                       records::ClockRead{.function = function,
                                          .clock = static_cast<std::uint16_t>(clock),
                                          .time = time,
                                          .value = *value,
                                          .site = site});
  }
  return result;
}

template <class Read, class ValueOf>
[[gnu::always_inline]] inline auto hooked(const void* return_address, ClockFunction function, clockid_t clock,
                                          Read read, ValueOf value_of) {
  const Caller caller = caller_at(return_address);
  // A negative id is the CPU clock of some other process or thread.
  if (caller == Caller::ignored || clock < 0) return read();
  return logged_read(caller, function, clock, read, value_of);
}

}  // namespace

// The assembler names keep these clear of the C library's declarations, whose types vary with its version.
#define TRUELAP_HOOK(Result, name, ...)                          \
  TRUELAP_EXPORT Result hook_##name(__VA_ARGS__) __asm__(#name); \
  Result hook_##name(__VA_ARGS__)

TRUELAP_HOOK(int, clock_gettime, clockid_t clock, timespec* time) {
  return hooked(
      __builtin_return_address(0), ClockFunction::clock_gettime, clock,
      [=] { return next_clock_gettime.get()(clock, time); },
      [=](int result) { return result == 0 ? Value(spool::nanoseconds(*time)) : Value(); });
}

TRUELAP_HOOK(int, gettimeofday, timeval* time, void* zone) {
  return hooked(
      __builtin_return_address(0), ClockFunction::gettimeofday, CLOCK_REALTIME,
      [=] { return next_gettimeofday.get()(time, zone); },
      [=](int result) { return result == 0 && time ? Value(nanoseconds_of(*time)) : Value(); });
}

TRUELAP_HOOK(clock_t, clock, void) {
  return hooked(
      __builtin_return_address(0), ClockFunction::clock, CLOCK_PROCESS_CPUTIME_ID,
      [] { return next_clock.get()(); },
      [](clock_t ticks) { return ticks >= 0 ? Value(ticks * (1'000'000'000 / CLOCKS_PER_SEC)) : Value(); });
}

TRUELAP_HOOK(time_t, time, time_t* copy) {
  return hooked(
      __builtin_return_address(0), ClockFunction::time, CLOCK_REALTIME, [=] { return next_time.get()(copy); },
      [](time_t seconds) { return seconds >= 0 ? Value(seconds * 1'000'000'000) : Value(); });
}

TRUELAP_HOOK(int, timespec_get, timespec* time, int base) {
  return hooked(
      __builtin_return_address(0), ClockFunction::timespec_get, base == TIME_UTC ? CLOCK_REALTIME : -1,
      [=] { return next_timespec_get.get()(time, base); },
      [=](int result) { return result != 0 ? Value(spool::nanoseconds(*time)) : Value(); });
}

TRUELAP_HOOK(int, getrusage, int who, rusage* usage) {
  const clockid_t clock = who == RUSAGE_SELF     ? CLOCK_PROCESS_CPUTIME_ID
                          : who == RUSAGE_THREAD ? CLOCK_THREAD_CPUTIME_ID
                                                 : -1;
  return hooked(
      __builtin_return_address(0), ClockFunction::getrusage, clock,
      [=] { return next_getrusage.get()(who, usage); },
      [=](int result) {
        return result == 0 ? Value(nanoseconds_of(usage->ru_utime) + nanoseconds_of(usage->ru_stime))
                           : Value();
      });
}

}  // namespace truelap::clocks
