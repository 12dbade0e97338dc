#include "capture/machine_code/library_functions.h"

#include <algorithm>
#include <initializer_list>

namespace truelap::machine_code {
namespace {

using Names = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view name, Names prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace

Role role_of(std::string_view name) {
  const auto is = [&](Names names) { return std::ranges::find(names, name) != names.end(); };
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (is({"clock_gettime", "gettimeofday", "clock", "time", "timespec_get", "getrusage"}))
    return Role::reads_clock;
  if (name == "difftime") return Role::subtracts;
  if (is({"floor", "floorf", "ceil", "ceilf", "trunc", "truncf", "round", "roundf", "lround", "llround",
          "rint", "lrint", "llrint", "nearbyint"}))
    return Role::rounds;
  if (is({"srand", "srand48", "srandom", "srand48_r", "srandom_r", "initstate", "initstate_r",
          "_gfortran_srand", "curandSetPseudoRandomGeneratorSeed", "gsl_rng_set"}))
    return Role::seeds;
  if (is({"malloc", "calloc", "aligned_alloc"}) || starts_with_any(name, {"_Znwm", "_Znam"}))
    return Role::allocates;
  if (is({"memcpy", "memmove", "__memcpy_chk", "__memmove_chk"})) return Role::copies;
  if (is({"memset", "__memset_chk"})) return Role::fills;
  if (has("printf") || starts_with_any(name, {"_ZNSo", "_ZNSt3__113basic_ostream"}) ||
      (name.starts_with("_gfortran_transfer") && name.ends_with("_write")))
    return Role::prints;
  if (is({"free", "puts", "strlen", "strcmp", "localtime", "localtime_r", "gmtime", "gmtime_r", "ctime",
          "ctime_r"}) ||
      starts_with_any(name, {"_ZdlPv", "_ZdaPv", "pthread_mutex_"}))
    return Role::changes_nothing;
  if (is({"exit", "_exit", "_Exit", "quick_exit", "pthread_exit"}) || name.starts_with("_gfortran_stop_"))
    return Role::exits;
  if (is({"abort", "__assert_fail", "__stack_chk_fail", "_Unwind_Resume", "__cxa_throw", "__cxa_rethrow",
          "_ZSt9terminatev", "err", "errx", "longjmp", "siglongjmp", "__longjmp_chk"}) ||
      has("__throw_") ||
      starts_with_any(name, {"__cxa_throw_", "__cxa_bad_", "_gfortran_runtime_error", "_gfortran_os_error",
                             "_gfortran_error_stop"}))
    return Role::fails;
  return Role::unknown;
}

bool hosts_programs(std::string_view path) {
  return starts_with_any(path.substr(path.rfind('/') + 1),
                         {"libc.so", "libc-", "libpthread", "ld-", "libstdc++", "libc++", "libgomp", "libomp",
                          "libiomp", "libcuda.so", "libpython", "python"});
}

}  // namespace truelap::machine_code
