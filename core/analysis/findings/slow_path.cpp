#include <set>

#include "core/analysis/findings/subject.h"

namespace truelap::findings {
namespace {

/// Below this, a transfer's fixed cost hides how it is made.
constexpr double least_bytes = 1 << 20;

Finding as_cause(const Subject& subject, Duration size, const char* reason) {
  Finding finding = subject.about_typical(size);
  if (subject.stopwatch.verdict == Verdict::mixed) finding.severity = Severity::cause;
  return finding.with("reason", reason);
}

std::optional<Finding> blocking_launches(const Subject& subject, const Reading& reading) {
  // A kernel of this length outlasts any launch call that does not wait for it.
  constexpr Duration telling_kernel = 20us;
  constexpr std::uint32_t fewest_telling = 8;
  const Trace& trace = subject.trace;
  const bool is_set = std::ranges::any_of(trace.info.environment, [](const auto& one) {
    return one.first == "CUDA_LAUNCH_BLOCKING" && one.second == "1";
  });
  std::uint32_t telling = 0;
  bool all_waited = true;
  subject.for_each_operation(reading, [&](const Operation& operation) {
    if (trace.works[operation.work].kind != WorkKind::kernel) return;
    all_waited &= operation.end <= trace.calls[operation.call].end;
    telling += operation.interval().length() >= telling_kernel;
  });
  const Duration idle =
      reading.ledger[Term::host] + reading.ledger[Term::launch] + reading.ledger[Term::wait];
  if (reading.own.kernels < 2 || cause_parts * idle < reading.value ||
      !(is_set || (all_waited && telling >= fewest_telling)))
    return std::nullopt;
  Finding finding = as_cause(subject, idle, "blocking");
  finding.supersedes = "gpu-idle";
  if (!is_set) finding.basis = Basis::inferred;
  for (const SourceLine& line : trace.source_lines) {
    if (line.text.find("CUDA_LAUNCH_BLOCKING") == std::string::npos || line.text.starts_with('#') ||
        line.text.starts_with("//") || finding.fact("line") != nullptr)
      continue;
    finding.with("line", spans::Location{.file = line.path, .line = line.number});
  }
  return finding.with("is_set", is_set).with("launches", reading.own.kernels).with("idle", idle);
}

/// Copies that were asked not to block, with more work for another stream behind them.
std::optional<Finding> pageable_copies(const Subject& subject, const Reading& reading) {
  const Trace& trace = subject.trace;
  std::set<StreamId> streams;
  Duration copying{};
  double bytes = 0;
  CallId first = no_id;
  subject.for_each_operation(reading, [&](const Operation& operation) {
    const Work& work = trace.works[operation.work];
    const Call call = trace.calls[operation.call];
    streams.insert(operation.stream);
    const bool is_pageable = work.memory == HostMemory::pageable ||
                             (work.memory == HostMemory::unknown && operation.end <= call.end &&
                              trace.names[work.name] == "Copy DtoH");
    if (work.kind != WorkKind::copy || !is_pageable || static_cast<double>(work.bytes) < least_bytes ||
        subject.api_name(operation.call).find("Async") == std::string::npos)
      return;
    const auto next = [&](CallList list) {
      return subject.calls().first(list, std::array{call.thread}, operation.call + 1, reading.end_call);
    };
    if (next(CallList::launches) >= next(CallList::waits)) return;
    copying += operation.interval().length();
    bytes += static_cast<double>(work.bytes);
    first = std::min(first, operation.call);
  });
  if (streams.size() < 2 || first == no_id || cause_parts * copying < reading.value || copying == 0ns)
    return std::nullopt;
  Finding finding = as_cause(subject, copying, "pageable");
  finding.supersedes = "gpu-idle";
  finding.evidence.call = first;
  return subject.with_line_of(first, finding)
      .with("copying", copying)
      .with("rate", bytes * 1e9 / static_cast<double>(ns(copying)));
}

std::optional<Finding> graph_upload(const Subject& subject) {
  const Trace& trace = subject.trace;
  const ReadingId id = subject.stopwatch.readings.front();
  const Reading first = subject.readings[id], typical = subject.typical();
  const OperationId main = subject.main_kernel(first);
  if (main == no_id || trace.work_of(main).kind != WorkKind::graph) return std::nullopt;
  // How long the graph's first two launches took to start, once nothing was ahead of them.
  std::vector<Duration> delays;
  OperationId launch = no_id;
  Time free = earliest_time;
  const WorkId graph = trace.operations[main].work;
  OperationId from = 0;
  while (trace.operations[from].work != graph) ++from;
  for (OperationId at = from - (from > 0); at < trace.operations.size() && delays.size() < 2; ++at) {
    const Operation operation = trace.operations[at];
    if (operation.work == graph && operation.call != no_id) {
      launch = std::min(launch, at);
      delays.push_back(operation.start - std::max(free, trace.calls[operation.call].start));
    }
    free = std::max(free, operation.end);
  }
  constexpr int slow_costs = 10;  // Of the usual launch and wait, which no launch takes by chance.
  const Duration extra = delays.front() - (delays.size() > 1 ? delays.back() : 0ns);
  if (trace.operations[launch].call < first.first_call || cause_parts * extra < first.value ||
      extra < slow_costs * subject.calibration().fixed_cost)
    return std::nullopt;
  const bool has_later = id != subject.stopwatch.typical;
  Finding finding{.basis = Basis::inferred,
                  .size = extra,
                  .readings = 1,
                  .evidence = {.reading = id, .operation = launch}};
  if (has_later) finding.with("steady", typical.value);
  return finding.with("reason", "graph-upload").with("reading", first.value).with("extra", extra);
}

std::optional<Finding> migrations_in(const Subject& subject, ReadingId id) {
  const Trace& trace = subject.trace;
  const Reading reading = subject.readings[id];
  std::vector<Interval> bursts;
  std::array<double, 2> bytes{};  // To the GPU, and to the host.
  bool evicts = false;
  for (std::uint32_t row = 0; row < trace.migrations.size(); ++row) {
    const Migration burst = trace.migrations[row];
    if (burst.start >= reading.window.end) break;
    if (burst.process != trace.threads[reading.thread].process || burst.cause == MigrationCause::prefetch ||
        !burst.interval().overlaps(reading.window))
      continue;
    const Interval inside = bursts.emplace_back(burst.interval().clipped(reading.window));
    bytes[burst.to_host != 0] += static_cast<double>(burst.bytes) * static_cast<double>(ns(inside.length())) /
                                 static_cast<double>(ns(std::max(1ns, burst.interval().length())));
    evicts |= burst.cause == MigrationCause::eviction;
  }
  const Duration moving = work::coverage_of(std::move(bursts)).length();
  if (moving == 0ns || cause_parts * moving < reading.value) return std::nullopt;
  const bool is_typical = id == subject.stopwatch.typical;
  Finding finding = is_typical ? as_cause(subject, moving, "migrating")
                               : Finding{.size = moving, .readings = 1, .evidence = {.reading = id}}.with(
                                     "reason", "migrating");
  finding.basis = Basis::measured;
  if (!is_typical) finding.with("steady", subject.typical().value);
  if (evicts) finding.with("evicts", true);
  if (bytes[1] >= least_bytes) finding.with("bytes_back", std::llround(bytes[1]));
  if (bytes[0] >= least_bytes || bytes[1] < least_bytes) finding.with("bytes", std::llround(bytes[0]));
  return finding.with("moving", moving).with("reading", reading.value);
}

/// No record shows a kernel's reads over the link, and a capture may lack its page faults, so these are only
/// suspected.
std::optional<Finding> host_memory(const Subject& subject, const Reading& reading) {
  // Faults move no more than this many bytes a nanosecond, and the link no more than the second.
  constexpr double fault_rate = 20, link_rate = 64;
  const Trace& trace = subject.trace;
  const work::LiveMemory live = subject.memory_during(reading);
  const auto kernels = static_cast<double>(ns(reading.ledger[Term::kernels]));
  const auto could_cost = [&](double bytes, double rate) {
    return bytes >= least_bytes && bytes > live.device && bytes / rate <= kernels &&
           cause_parts * cause_parts * bytes / rate >= static_cast<double>(ns(reading.value));
  };
  const auto is_prefetch = [](const Api& api) { return api.name.starts_with("cuMemPrefetch"); };
  const auto is_pinned = [](const Work& work) { return work.memory == HostMemory::pinned; };
  // Later kernels find the pages on the GPU, unless the host has taken them back, which cannot be seen.
  const bool migrates = trace.migrations.empty() && could_cost(live.managed, fault_rate) &&
                        std::ranges::none_of(trace.apis, is_prefetch) &&
                        subject.calls().first(CallList::launches, subject.team(reading).threads, 0,
                                              reading.first_call) == no_id;
  const bool is_mapped = could_cost(live.pinned, link_rate) && std::ranges::none_of(trace.works, is_pinned);
  if (!live.is_known || (!migrates && !is_mapped)) return std::nullopt;
  Finding finding = subject.about_typical(reading.ledger[Term::kernels]);
  finding.basis = Basis::inferred;
  return finding.with("reason", migrates ? "migrating" : "mapped")
      .with("bytes", std::llround(migrates ? live.managed : live.pinned));
}

}  // namespace

std::optional<Finding> find_slow_path(const Subject& subject) {
  const Reading typical = subject.typical();
  if (!typical.has_ledger() || subject.stopwatch.verdict == Verdict::wrong) return std::nullopt;
  std::optional<Finding> finding = blocking_launches(subject, typical);
  if (!finding) finding = pageable_copies(subject, typical);
  if (!finding) finding = migrations_in(subject, subject.stopwatch.typical);
  if (!finding) finding = migrations_in(subject, subject.stopwatch.readings.front());
  if (!finding) finding = graph_upload(subject);
  return finding ? finding : host_memory(subject, typical);
}

}  // namespace truelap::findings
