#include "core/wording/phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/model/text.h"
#include "core/wording/across_runs.h"
#include "core/wording/stopwatches.h"

namespace truelap::wording {
namespace {

using findings::Dialect;

/// A finding is told of the stopwatch as a whole once this share of its readings has it.
constexpr double nearly_all = 0.9;

struct DialectPhrase {
  std::string_view name;
  const char* native;
  const char* python;
  std::vector<std::pair<Dialect, const char*>> special;  ///< Null: it has none.
};

const std::vector<DialectPhrase>& dialect_phrases() {
  using enum Dialect;
  // Triton has no calls of its own for streams and events: its programs use PyTorch's.
  static const std::vector<DialectPhrase> all{
      {"synchronise",
       "Call cudaDeviceSynchronize()",
       "Synchronise the device",
       {{cuda_driver, "Call cuCtxSynchronize()"},
        {pytorch, "Call torch.cuda.synchronize()"},
        {triton, "Call torch.cuda.synchronize()"},
        {cupy, "Call cupy.cuda.Device().synchronize()"},
        {numba, "Call numba.cuda.synchronize()"},
        {jax, "Call jax.block_until_ready() on the result"}}},
      {"gpu_timer",
       "CUDA events",
       "CUDA events",
       {{triton, "triton.testing.do_bench"}, {cupy, "cupyx.profiler.benchmark"}, {jax, nullptr}}},
      {"wait_for_stop",
       "cudaEventSynchronize() on the stop event",
       "the stop event's synchronize()",
       {{cuda_driver, "cuEventSynchronize() on the stop event"}}},
      {"join_streams",
       "cudaStreamWaitEvent()",
       "wait_event()",
       {{cuda_driver, "cuStreamWaitEvent()"},
        {pytorch, "wait_stream()"},
        {triton, "wait_stream()"},
        {numba, "the event's wait()"}}},
      {"order_events",
       "Pass the start event first and the stop event second",
       "Pass the start event first and the stop event second",
       {{pytorch, "Write start.elapsed_time(stop)"},
        {triton, "Write start.elapsed_time(stop)"},
        {numba, "Write start.elapsed_time(stop)"}}},
      {"with_timing",
       "without cudaEventDisableTiming",
       "with timing enabled",
       {{cuda_driver, "without CU_EVENT_DISABLE_TIMING"},
        {pytorch, "with enable_timing=True"},
        {triton, "with enable_timing=True"},
        {cupy, "without disable_timing=True"},
        {numba, "with timing=True"}}},
      {"launch_error", "cudaGetLastError()", nullptr, {{cuda_driver, "what cuLaunchKernel() returns"}}},
      {"graph",
       "a CUDA graph",
       "a CUDA graph",
       {{pytorch, "a CUDA graph (torch.cuda.graph)"},
        {triton, "a CUDA graph (torch.cuda.graph)"},
        {jax, "one jax.jit function"}}},
      {"graph_launch",
       "the graph's launch",
       "the graph's launch",
       {{pytorch, "the graph's replay()"}, {triton, "the graph's replay()"}}},
      {"pinned_memory",
       "pinned memory, from cudaMallocHost()",
       "pinned memory",
       {{cuda_driver, "pinned memory, from cuMemAllocHost()"},
        {pytorch, "pinned memory, with pin_memory()"},
        {triton, "pinned memory, with pin_memory()"},
        {cupy, "pinned memory, from cupyx.empty_pinned()"},
        {numba, "pinned memory, from numba.cuda.pinned_array()"}}},
      {"compile_once",
       "Compile and load the code once, outside the loop",
       "Compile once, outside the loop, and keep shapes and types the same",
       {{jax,
         "Apply jax.jit once, outside the loop, to one function object, and keep shapes and static arguments "
         "the same"},
        {pytorch,
         "Call torch.compile once, outside the loop, and keep shapes the same; TORCH_LOGS=recompiles says "
         "what changes"},
        {triton, "Keep the kernel's tl.constexpr arguments and autotuning key the same from call to call"}}},
      {"steady_clock", "std::chrono::steady_clock", "time.perf_counter()"},
      {"host", "the host", "Python"},
  };
  return all;
}

/// As with a macro, or a library that is handed the code to time.
bool is_one_line(const Stopwatch& stopwatch) {
  return stopwatch.timed_stop.site != no_id && stopwatch.timed_start.text() == stopwatch.timed_stop.text();
}

std::string before(const Location& location, const char* otherwise) {
  return location.line == 0 ? otherwise : fmt::format("before line {}", location.line);
}

}  // namespace

Phrases phrases_of(Dialect dialect) {
  const bool is_python = dialect >= Dialect::python;
  Phrases phrases{{"python", is_python}};
  for (const DialectPhrase& phrase : dialect_phrases()) {
    const char* text = is_python ? phrase.python : phrase.native;
    for (const auto& [its, special] : phrase.special) {
      if (its == dialect) text = special;
    }
    if (text != nullptr) phrases[phrase.name] = text;
  }
  return phrases;
}

Phrases phrases_of(const Analysis& analysis, const Stopwatch& stopwatch, const Finding& finding) {
  Phrases phrases = phrases_of(stopwatch.dialect);
  phrases["timer"] = stopwatch.timer;
  phrases["range"] = stopwatch.kind == StopwatchKind::range;
  phrases["whole_program"] = stopwatch.whole_program;
  phrases["is_cause"] = finding.severity == Severity::cause;
  const std::size_t readings =
      (finding.group == no_id ? stopwatch.readings : stopwatch.groups[finding.group].readings).size();
  phrases["when"] =
      finding.readings >= nearly_all * readings
          ? ""
          : fmt::format("In {} of {}, ", finding.readings, counted(readings, "reading", "readings"));
  phrases["before_start"] =
      before(is_one_line(stopwatch) ? stopwatch.start : stopwatch.timed_start, "before the span begins");
  phrases["before_stop"] = is_one_line(stopwatch)
                               ? "at the end of the code that " + stopwatch.stop.text() + " times"
                               : before(stopwatch.timed_stop, "before the span ends");
  if (finding.evidence.printed != no_id)
    phrases["derivation"] = derivation_of(analysis, analysis.printed[finding.evidence.printed]);
  return phrases;
}

Phrases phrases_of(const std::vector<runs::Mode>& modes) {
  Phrases phrases;
  std::vector<std::string> each;
  std::string causes;
  for (const runs::Mode& mode : modes) {
    each.push_back(fmt::format("{} in {}", format_duration(mode.typical), describe_runs(mode.runs)));
    if (!mode.cause) continue;
    const Told told = tell(*mode.cause);
    if (modes.size() > 2) causes += fmt::format(" At {}:", format_duration(mode.typical));
    causes += " " + told.message;
    if (!mode.cause->id.empty()) causes += fmt::format(" Cause: {}.", mode.cause->id);
    if (!told.fix.empty()) phrases["mode_fix"] = told.fix;
  }
  phrases["each_mode"] = fmt::to_string(fmt::join(each, "; "));
  phrases["mode_causes"] = causes;
  return phrases;
}

std::string error_text(std::int64_t result) {
  static const std::map<std::int64_t, const char*> names{{1, "invalid value"},
                                                         {2, "out of memory"},
                                                         {209, "no binary for this GPU"},
                                                         {222, "PTX too new for the driver"},
                                                         {400, "invalid handle"},
                                                         {600, "not ready"},
                                                         {700, "illegal address"},
                                                         {701, "out of resources"},
                                                         {702, "time-out"},
                                                         {710, "assertion failed"},
                                                         {714, "stack error"},
                                                         {715, "illegal instruction"},
                                                         {716, "misaligned address"},
                                                         {719, "launch failed"},
                                                         {720, "cooperative launch too large"},
                                                         {907, "event was captured"}};
  const auto known = names.find(result);
  return known == names.end() ? fmt::format("error {}", result)
                              : fmt::format("error {}, {}", result, known->second);
}

}  // namespace truelap::wording
