#include "capture/clocks/python_subtraction.h"

#include <array>
#include <bit>
#include <cstdlib>
#include <optional>

#include "capture/clocks/python_bytecode.h"
#include "capture/spool/python.h"

// Null in a process without Python. All but the first need the GIL.
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] int PyGILState_Check();
[[gnu::weak]] extern char PyFloat_Type[];
[[gnu::weak]] extern char PyLong_Type[];
[[gnu::weak]] long long PyLong_AsLongLongAndOverflow(const char* number, int* overflow);
[[gnu::weak]] char* PyImport_GetModuleDict();
[[gnu::weak]] char* PyDict_GetItemString(char* dictionary, const char* key);
[[gnu::weak]] char* PyModule_GetDict(char* module);
[[gnu::weak]] extern const char PyModule_Type[];
[[gnu::weak]] extern const char PyType_Type[];
}
#pragma GCC visibility pop

namespace truelap::clocks {
namespace {

namespace python = spool::python;
using python::field;
using records::Operands;
using Subtract = char* (*)(const char*, const char*);

// Byte offsets that every supported version shares.
constexpr int object_value = 16;  // A float's double; an int's count of digits.
constexpr int type_name = 24;
constexpr int type_numbers = 96;
constexpr int datetime_minute = 30;  // Then the second, and three bytes of microseconds.

/// A program may use one read in a lap, a total and a few checks. Beyond that it is computing with the value.
constexpr std::int64_t most_per_read = 16;
/// The interpreter's float of a value since 1970 is this far from it at most.
constexpr std::int64_t float_error_ns = 512;

/// The values that one clock has given so far.
struct Span {
  std::atomic<std::int64_t> first = INT64_MAX;
  std::atomic<std::int64_t> last = 0;
};

constinit std::array<Span, CLOCK_TAI + 1> spans;
constinit std::atomic<std::int64_t> allowance = 0;
constinit std::atomic<double> least_seconds = 1e300;
constinit std::atomic<Subtract> next_float = nullptr, next_int = nullptr, next_datetime = nullptr;
constinit const char* datetime_type = nullptr;
/// The latest difference of two clock values in seconds, and where it was made.
constinit std::atomic<double> last_difference = -1;
constinit std::atomic<std::uint32_t> last_site = 0;
constinit std::atomic<const spool::ThreadLog*> last_log = nullptr;
constinit std::int64_t one_digit = 0;  // The largest `object_value` of an int that is too small.

constexpr auto relaxed = std::memory_order_relaxed;

/// The clock that has given values round both, or null. Arithmetic on other numbers stops here, or in the
/// conversion, which spares the log's reader nothing but time.
const Span* span_holding(std::int64_t stop, std::int64_t start) {
  // Round numbers are a program's own, and a clock that gives them is too coarse to tell its reads apart.
  constexpr std::int64_t millisecond = 1'000'000;
  for (const Span& span : spans) {
    if (span.first.load(relaxed) - float_error_ns <= start && start <= stop &&
        stop <= span.last.load(relaxed) + float_error_ns)
      return stop % millisecond == 0 && start % millisecond == 0 ? nullptr : &span;
  }
  return nullptr;
}

void log_subtraction(Operands operands, std::int64_t stop, std::int64_t start, bool stop_is_latest) {
  if (!spool::recording()) return;
  const spool::CurrentLog log;
  if (!log) return;
  if (operands != Operands::time_of_day) keep_subtraction_generic();
  records::Subtraction record{.operands = operands,
                              .time = spool::now(),
                              .stop = stop,
                              .start = start,
                              .site = python::site(*log, 0)};
  const auto verdict = [&record](bool compared) {
    return spool::key_of(spool::Key::subtraction, record.site, compared, 0);
  };
  if (!log->known(verdict(false)) && !log->known(verdict(true))) {
    const spool::SlowPath slow(*log);
    log->define(verdict(difference_is_only_compared()));
  }
  record.only_compared = log->known(verdict(true)) != 0;
  last_site.store(record.site, relaxed);
  last_log.store(&*log, relaxed);
  // A polling loop subtracts as often as it reads, and the log keeps as few of the one as of the other.
  if (stop_is_latest) {
    log->append_polled(spool::key_of(spool::Key::subtraction, record.site, log->task()), record);
  } else if (allowance.fetch_sub(1, relaxed) > 0) {
    log->append(record);
  } else {
    allowance.store(0, relaxed);
  }
}

bool is_latest(const Span& span, std::int64_t value) {
  return std::abs(span.last.load(relaxed) - value) <= float_error_ns;
}

/// Of a positive number. The library's function would bring libm into the program.
std::int64_t nearest_whole(double value) {
  const auto below = static_cast<std::int64_t>(value);
  return below + (value - static_cast<double>(below) >= 0.5);
}

/// Nothing unless it is a whole number of nanoseconds, as far as a double can tell.
std::optional<std::int64_t> nanoseconds_in(double seconds) {
  constexpr double latest = 4e9, rounding = 4e-16;
  if (!(seconds < latest)) return std::nullopt;
  const auto whole = nearest_whole(seconds * 1e9);
  const double error = static_cast<double>(whole) / 1e9 - seconds;
  return __builtin_fabs(error) <= seconds * rounding ? std::optional(whole) : std::nullopt;
}

[[gnu::noinline]] void examine_floats(double stop, double start) {
  const auto later = nanoseconds_in(stop), sooner = later ? nanoseconds_in(start) : std::nullopt;
  if (const Span* span = sooner ? span_holding(*later, *sooner) : nullptr) {
    log_subtraction(Operands::seconds, std::bit_cast<std::int64_t>(stop), std::bit_cast<std::int64_t>(start),
                    is_latest(*span, *later));
    last_difference.store(stop - start, relaxed);
  }
}

/// "period - elapsed" paces a loop or watches a timeout, if the first is a number that a person chose.
[[gnu::noinline]] void examine_remainder(double budget) {
  const auto is_whole = [](double value) {
    return value >= 1 && value < 1e15 &&
           __builtin_fabs(value - static_cast<double>(nearest_whole(value))) < 1e-9;
  };
  if (!is_whole(budget * 1e3) && !is_whole(1 / budget)) return;
  const spool::CurrentLog log;
  if (!log || &*log != last_log.load(relaxed)) return;
  const std::uint32_t site = last_site.load(relaxed);
  const std::uint64_t key = spool::key_of(spool::Key::subtraction, site, true, 0);
  if (log->known(key)) return;
  log->define(key);
  log->append(records::Subtraction{.time = spool::now(), .site = site, .only_compared = 1});
}

[[gnu::noinline]] void examine_ints(const char* stop, const char* start) {
  int overflow = 0;  // Which gives -1, and that is in no span.
  const std::int64_t later = PyLong_AsLongLongAndOverflow(stop, &overflow);
  const std::int64_t sooner = PyLong_AsLongLongAndOverflow(start, &overflow);
  if (const Span* span = span_holding(later, sooner))
    log_subtraction(Operands::nanoseconds, later, sooner, is_latest(*span, later));
}

bool both_are(const char* type, const char* a, const char* b, int shift) {
  return python::type_of(a, shift) == type && python::type_of(b, shift) == type;
}

// These two run for every subtraction in the program, hence the constant.
template <int Shift>
char* subtract_floats(const char* stop, const char* start) {
  if (both_are(PyFloat_Type, stop, start, Shift)) {
    const auto later = field<double>(stop, Shift + object_value),
               sooner = field<double>(start, Shift + object_value);
    if (sooner >= least_seconds.load(relaxed) && later >= sooner) [[unlikely]]
      examine_floats(later, sooner);
    if (sooner == last_difference.load(relaxed) && later > 0) [[unlikely]]
      examine_remainder(later);
  }
  return next_float.load(relaxed)(stop, start);
}

template <int Shift>
char* subtract_ints(const char* stop, const char* start) {
  if (both_are(PyLong_Type, stop, start, Shift) &&
      field<std::int64_t>(start, Shift + object_value) > one_digit) [[unlikely]]
    examine_ints(stop, start);
  return next_int.load(relaxed)(stop, start);
}

std::int64_t time_of_day(const char* datetime) {
  const auto bytes = field<std::array<std::uint8_t, 5>>(datetime, python::shift + datetime_minute);
  const std::int64_t microseconds = bytes[2] << 16 | bytes[3] << 8 | bytes[4];
  return ((bytes[0] * 60 + bytes[1]) * 1'000'000'000LL + microseconds * 1000) % records::time_zone_step;
}

char* subtract_datetimes(const char* stop, const char* start) {
  if (both_are(datetime_type, stop, start, python::shift)) {
    constexpr std::int64_t microsecond = 1000;
    const std::int64_t latest = spans[CLOCK_REALTIME].last.load(relaxed) % records::time_zone_step;
    log_subtraction(Operands::time_of_day, time_of_day(stop), time_of_day(start),
                    std::abs(time_of_day(stop) - latest) < microsecond);
  }
  return next_datetime.load(relaxed)(stop, start);
}

Subtract& slot_of(const char* type) {
  return field<Subtract*>(type, python::shift + type_numbers)[1];
}

Subtract float_hook() {
  return python::shift == 0 ? subtract_floats<0> : subtract_floats<python::free_threaded_shift>;
}

Subtract int_hook() {
  return python::shift == 0 ? subtract_ints<0> : subtract_ints<python::free_threaded_shift>;
}

void patch(const char* type, std::atomic<Subtract>& next, Subtract hook) {
  // Threads may race here: those without a GIL, and those of interpreters that each have one.
  if (Subtract none = nullptr; next.compare_exchange_strong(none, slot_of(type)) || slot_of(type) == next)
    slot_of(type) = hook;
}

/// `next` stays, for threads that are inside the hook and subclasses that inherited it.
void unpatch(const char* type, const std::atomic<Subtract>& next, Subtract hook) {
  if (next && slot_of(type) == hook) slot_of(type) = next;
}

void patch_datetime() {
  char* module = PyDict_GetItemString(PyImport_GetModuleDict(), "_datetime");
  if (!module || python::type_of(module) != PyModule_Type) return;
  const char* type = PyDict_GetItemString(PyModule_GetDict(module), "datetime");
  if (!type || python::type_of(type) != PyType_Type ||
      std::strcmp(field<const char*>(type, python::shift + type_name), "datetime.datetime") != 0)
    return;
  datetime_type = type;
  patch(type, next_datetime, subtract_datetimes);
}

bool may_patch() {
  static constinit std::atomic<int> allowed = -1;
  if (allowed.load(relaxed) < 0)
    allowed = python::is_tested_build() && std::getenv(records::no_patch_variable) == nullptr;
  return allowed.load(relaxed) == 1;
}

}  // namespace

void watch_subtractions(spool::ThreadLog& log, std::uint32_t site, bool by_timer) {
  const std::uint64_t key = spool::key_of(spool::Key::subtraction, site);
  if (log.known(key) || !may_patch()) return;
  const spool::SlowPath slow(log);
  log.define(key);
  if (by_timer) {
    one_digit = python::minor_version() >= 12 ? 15 : 1;  // From 3.12 the count is above three flag bits.
    patch(PyFloat_Type, next_float, float_hook());
    patch(PyLong_Type, next_int, int_hook());
    let_subtractions_run_once();
  } else if ((!datetime_type || slot_of(datetime_type) != subtract_datetimes) &&
             python::has_one_interpreter() && PyGILState_Check()) {
    patch_datetime();
  }
}

void stop_watching_subtractions() {
  unpatch(PyFloat_Type, next_float, float_hook());
  unpatch(PyLong_Type, next_int, int_hook());
  unpatch(datetime_type, next_datetime, subtract_datetimes);
}

bool repeats_last_float(std::int64_t value) {
  const std::int64_t last = spans[CLOCK_REALTIME].last.load(relaxed);
  return next_float.load(relaxed) && static_cast<double>(value) / 1e9 == static_cast<double>(last) / 1e9;
}

void expect_subtraction(clockid_t clock, std::int64_t value) {
  if (static_cast<std::size_t>(clock) >= spans.size()) return;
  Span& span = spans[clock];
  if (value < span.first.load(relaxed)) {
    span.first.store(value, relaxed);
    least_seconds.store(
        std::min(least_seconds.load(relaxed), static_cast<double>(value - float_error_ns) / 1e9), relaxed);
  }
  if (value > span.last.load(relaxed)) span.last.store(value, relaxed);
  allowance.store(allowance.load(relaxed) + most_per_read, relaxed);
}

}  // namespace truelap::clocks
