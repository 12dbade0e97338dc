#include <fmt/format.h>

#include <system_error>
#include "capture/launch/cupti_choice.h"
#include "capture/launch/spooled_process.h"
#include "core/model/text.h"
#include "core/records/cupti_versions.h"

namespace truelap::launch {
namespace {

void add_lost_gap(const SpooledProcess& process, Trace& draft, Time from, std::uint64_t records = 0) {
  draft.gaps.push_back({GapKind::lost, {from, latest_time}, process.id, records});
  draft.info.complete = false;
}

/// Whether the kernels of a graph were traced one by one.
bool splits_graphs(const SpooledProcess& process) {
  const bool has_whole = process.latest(records::Topic::whole_graphs) != nullptr;
  // Release 0.1 noted neither.
  return process.latest(records::Topic::cupti_version) ? !has_whole : process.control.graph_nodes != 0;
}

/// Until when a wait that returned shows that the work before it is in the spool.
std::optional<Time> saved_until(const SpooledProcess& process) {
  if (const SpooledProcess::Note* finished = process.latest(records::Topic::finished)) return finished->time;
  return process.outlived_recording() ? std::optional(process.pauses.back().start) : std::nullopt;
}

struct MissingWork {
  std::uint64_t calls = 0;
  Time from = latest_time;
  std::vector<CallId> ids;
};

/// Finds the calls that should have an operation and have none. A copy or memset may have had nothing for the
/// GPU to do; it is marked so if its operation could not have gone missing.
MissingWork find_missing_work(const SpooledProcess& process, Trace& draft, bool dropped_any) {
  std::vector<bool> has_operation(draft.calls.size() - process.first_call);
  std::vector<Time> complete_until(draft.streams.size(), earliest_time);
  for (OperationId id = process.first_operation; id < draft.operations.size(); ++id) {
    const Operation operation = draft.operations[id];
    if (operation.call == no_id) continue;
    has_operation[operation.call - process.first_call] = true;
    Time& until = complete_until[operation.stream];
    until = std::max(until, draft.calls[operation.call].start);
  }
  const std::optional<Time> finished = saved_until(process);
  Time all_complete_until = earliest_time;
  Time fault = earliest_time;
  for (CallId id = process.first_call; id < draft.calls.size(); ++id) {
    const Call call = draft.calls[id];
    const ApiKind kind = draft.apis[call.api].kind;
    if (is_kernel_fault(call.result)) fault = std::max(fault, call.end);
    if (call.result != 0 || call.stream == no_id || !finished || call.end > *finished) continue;
    Time& until = kind == ApiKind::device_wait ? all_complete_until : complete_until[call.stream];
    if (kind == ApiKind::device_wait || kind == ApiKind::stream_wait) until = std::max(until, call.start);
  }

  const bool by_node = splits_graphs(process);
  MissingWork missing;
  std::vector<CallId> empty;
  for (CallId id = process.first_call; id < draft.calls.size(); ++id) {
    const Call call = draft.calls[id];
    const ApiKind kind = draft.apis[call.api].kind;
    if (has_operation[id - process.first_call] || !submits(kind) || call.result != 0 || call.flags != 0)
      continue;
    if (finished && !dropped_any && call.start < fault) continue;  // It never ran.
    const bool may_be_empty = kind != ApiKind::launch && (kind != ApiKind::graph_launch || by_node);
    const bool would_have_come =
        call.start < all_complete_until ||
        (finished && call.stream != no_id && call.start < complete_until[call.stream]);
    if (may_be_empty && would_have_come && !dropped_any) {
      empty.push_back(id);
    } else {
      ++missing.calls;
      missing.ids.push_back(id);
      missing.from = std::min(missing.from, call.start);
    }
  }
  draft.calls.change_rows(empty, [](Call& call) { call.flags |= call_flag::empty; });
  return missing;
}

/// Where CUPTI went on to the end, lost work is over by the next wait for the whole device or for its stream.
void add_short_gaps(const SpooledProcess& process, Trace& draft, const MissingWork& missing,
                    std::uint64_t records) {
  std::map<StreamId, std::vector<Interval>> waits;  // Those for the device are under no_id.
  for (CallId id = process.first_call; id < draft.calls.size(); ++id) {
    const Call call = draft.calls[id];
    const ApiKind kind = draft.apis[call.api].kind;
    if (call.result == 0 && (kind == ApiKind::device_wait || kind == ApiKind::stream_wait))
      waits[kind == ApiKind::device_wait ? no_id : call.stream].push_back(call.interval());
  }
  for (auto& [stream, some] : waits) std::ranges::sort(some, {}, &Interval::start);
  std::vector<Interval> lost;
  lost.reserve(missing.ids.size());
  for (const CallId id : missing.ids) {
    Interval& until_wait = lost.emplace_back(Interval{draft.calls[id].start, latest_time});
    for (const StreamId stream : {no_id, draft.calls[id].stream}) {
      const auto next = std::ranges::lower_bound(waits[stream], draft.calls[id].end, {}, &Interval::start);
      if (next != waits[stream].end()) until_wait.end = std::min(until_wait.end, next->end);
    }
  }
  std::ranges::sort(lost, {}, &Interval::start);
  for (const Interval& one : lost) {
    if (&one != &lost.front() && one.start <= draft.gaps.back().interval.end) {
      draft.gaps.back().interval.end = std::max(draft.gaps.back().interval.end, one.end);
    } else {
      draft.gaps.push_back({GapKind::lost, one, process.id, std::exchange(records, 0)});
    }
  }
}

void add_missing_work(const SpooledProcess& process, Trace& draft, bool log_is_whole) {
  std::uint64_t dropped = 0;
  for (const SpooledProcess::Note& note : process.notes) {
    if (note.topic == records::Topic::dropped) dropped += static_cast<std::uint32_t>(note.value);
  }
  const MissingWork missing = find_missing_work(process, draft, dropped > 0 || !log_is_whole);
  const SpooledProcess::Note* finished = process.latest(records::Topic::finished);
  const bool ran_on = !finished && process.outlived_recording();
  const auto add_gaps = [&](std::uint64_t records) {
    draft.info.complete = false;
    if (missing.calls > 0 && (finished || ran_on) && log_is_whole)
      return add_short_gaps(process, draft, missing, records);
    add_lost_gap(process, draft, missing.calls > 0 ? missing.from : earliest_time, records);
  };
  if (dropped > 0) {
    add_gaps(std::max(dropped, missing.calls));
    add_notice(draft, "records-dropped",
               fmt::format("CUPTI dropped {}. Record a shorter stretch with --duration or --capture-range.",
                           counted(dropped, "record", "records")));
    return;
  }
  if (missing.calls == 0) return;
  if (ran_on && log_is_whole) {
    add_short_gaps(process, draft, missing, 0);
    add_notice(draft, unfinished_notice,
               fmt::format("The GPU had not reported the work of {} when this was written, the first made at "
                           "{}. Readings that "
                           "hold them have no ledger.",
                           counted(missing.calls, "call", "calls"),
                           format_duration(missing.from.time_since_epoch())));
    return;
  }
  add_gaps(log_is_whole ? missing.calls : 0);  // Else the log counted them.
  if (!log_is_whole) return;
  const char* cause =
      !finished ? "the process was killed or replaced before CUPTI handed it over"
      : finished->value > 0
          ? "it was still running some time after the recording ended. Wait for the GPU before that"
          : "CUPTI reported nothing for it";
  add_notice(
      draft, "work-missing",
      fmt::format("The GPU work of {} is missing: {}.", counted(missing.calls, "call", "calls"), cause));
}

void add_experiment_troubles(const SpooledProcess& process, Trace& draft) {
  // In the order of Trouble.
  constexpr std::array<std::pair<const char*, const char*>, 5> troubles{{
      {"experiment-failed", "The intervention could not be made: "},
      {"experiment-released",
       "The GPU did not finish, as when a kernel spins until the host lets go, so the wait was given up and "
       "no more were made."},
      {"experiment-released",
       "A held stream was released by a timeout, since the span was not queued in time."},
      {"experiment-skipped", "A held stream was released early, since the program waits inside the span."},
      {"experiment-skipped", "The intervention was skipped while a stream was being captured."},
  }};
  for (const SpooledProcess::Note& note : process.notes) {
    if (note.topic != records::Topic::experiment_trouble ||
        static_cast<std::size_t>(note.value) >= troubles.size())
      continue;
    const auto [id, text] = troubles[note.value];
    add_notice(draft, id, note.text.empty() ? text : text + note.text + ".");
  }
}

void add_tracing_in_pauses(const SpooledProcess& process, Trace& draft, int version) {
  const bool pauses = !process.pauses.empty() && process.control.keep == 0;
  if (pauses && version < records::cupti_13_update_1) {
    add_notice(
        draft, "traced-throughout",
        fmt::format("Kernels were traced outside the chosen stretch too, and discarded, because CUPTI {} "
                    "can deadlock when that is switched off. Launches were slower there. Name 13.0 Update "
                    "1 or later with --cupti.",
                    cupti_release(version)));
  } else if (pauses && (process.control.graph_nodes || process.control.event_timestamps)) {
    add_notice(
        draft, "traced-throughout",
        "Kernels were traced outside the chosen stretch too, and discarded, because event timestamps need "
        "that. Launches were slower there.");
  } else if (process.control.range != records::CaptureRange::whole &&
             process.latest(records::Topic::whole_graphs)) {
    add_notice(
        draft, "traced-throughout",
        "Kernels were traced outside the chosen stretch too, and discarded, because whole graphs need that. "
        "Launches were slower there.");
  }
}

void add_graph_notices(const SpooledProcess& process, Trace& draft, int version) {
  if (splits_graphs(process) && !process.control.graph_nodes && process.has_graph_launches) {
    const std::string why =
        version < records::cupti_12_6
            ? fmt::format("CUPTI {} can crash when it traces a graph whole. Name 12.6 or later with --cupti.",
                          cupti_release(version))
        : process.latest(records::Topic::has_xla)
            ? "those of JAX and TensorFlow can fail when CUPTI traces them whole."
            : "CUPTI traces them whole only if it is on from the program's start to its end. `truelap record "
              "--whole-graphs` keeps it on.";
    add_notice(draft, "graphs-by-node",
               "The kernels of graphs were traced one by one, which slows them, because " + why);
  }
  if (process.has_graph_launches && process.has_launch_failure && !splits_graphs(process)) {
    add_notice(
        draft, "graph-tracing-suspect",
        "A launch failed on the GPU (error 719) while graphs were traced whole, and CUPTI can cause that. "
        "Record with --graph-nodes before you look for a fault in the program.");
  }
}

void add_cupti_version(const SpooledProcess& process, Trace& draft) {
  const SpooledProcess::Note* note = process.latest(records::Topic::cupti_version);
  if (!note) return;
  draft.info.cupti_version = static_cast<int>(note->value);
  const std::string release = cupti_release(static_cast<int>(note->value));
  if (process.latest(records::Topic::cupti_outdated)) {
    add_notice(
        draft, "cupti-outdated",
        fmt::format("This is CUPTI {}. If the program was built with CUDA 13, its cudaDeviceSynchronize "
                    "calls{} were not seen: name a libcupti.so.13 with --cupti.",
                    release, note->value < records::cupti_12_8 ? " and its event readings" : ""));
  }
  if (!process.control.trace_gpu) return;
  add_tracing_in_pauses(process, draft, static_cast<int>(note->value));
  add_graph_notices(process, draft, static_cast<int>(note->value));
}

/// Returns whether CUPTI failed.
bool add_recorder_troubles(const SpooledProcess& process, Trace& draft) {
  using records::Topic;
  if (const auto* note = process.latest(Topic::unknown_python)) {
    add_notice(draft, "unknown-python",
               fmt::format("Host timers in Python were not seen, and calls have no Python lines: Truelap "
                           "reads the frames of CPython 3.9 to 3.15, and this is {}.",
                           note->text));
  }
  add_cupti_version(process, draft);
  if (const auto* note = process.latest(Topic::feature_missing))
    add_notice(draft, "feature-missing",
               fmt::format("CUPTI failed at {}. All else was recorded.", note->text));
  if (const auto* note = process.latest(Topic::cupti_stopped)) {
    add_lost_gap(process, draft, note->time);
    add_notice(draft, "cupti-stopped",
               fmt::format("CUPTI met a fatal error and stopped, so no later CUDA call was recorded: {}",
                           note->text));
  }
  if (const auto* note = process.latest(Topic::sampling_refused)) {
    const std::string why =
        note->value == 0
            ? "the program handles SIGURG itself"
            : "process_vm_readv: " + std::generic_category().message(static_cast<int>(note->value));
    add_notice(
        draft, "no-samples",
        fmt::format(
            "Stacks could not be sampled ({}), so idle time is known only by the calls on either side of it.",
            why));
  }
  if (const auto* note = process.latest(Topic::cupti_taken); note && process.latest(Topic::attached)) {
    add_lost_gap(process, draft, note->time);
    add_notice(
        draft, "cupti-taken",
        fmt::format("The program uses CUPTI itself (it called {}), as torch.profiler does. CUPTI serves one "
                    "tool at a time, so Truelap stopped following CUDA there. Switch that profiler off and "
                    "record again, or keep it, record with --step-aside, and open its trace with "
                    "`truelap import`.",
                    note->text));
  }
  const auto* missing = process.latest(Topic::cupti_missing);
  if (missing) {
    add_notice(
        draft, "no-cupti",
        fmt::format("CUPTI could not be loaded{}, so no CUDA call was recorded. Install the CUDA Toolkit or "
                    "the Python package nvidia-cuda-cupti, or name libcupti.so with --cupti.",
                    missing->text.empty() ? "" : " (" + missing->text + ")"));
  }
  const auto* failed = process.latest(Topic::cupti_failed);
  if (failed) {
    constexpr std::int64_t has_another_subscriber = 39;
    add_notice(draft, "cupti-failed",
               fmt::format("CUPTI failed at {}. {}", failed->text,
                           failed->value == has_another_subscriber
                               ? "Another profiler has it, as torch.profiler does once it has been used: run "
                                 "without that one, or give `truelap record` --step-aside."
                               : "Run `truelap doctor` to check it against the driver."));
  }
  if (missing || failed) add_lost_gap(process, draft, earliest_time);
  return missing || failed;
}

}  // namespace

void add_losses(const SpooledProcess& process, Trace& draft) {
  for (const Interval& pause : process.pauses) draft.gaps.push_back({GapKind::paused, pause, process.id});
  bool log_is_whole = !process.damaged;
  if (process.damaged) {
    add_lost_gap(process, draft, earliest_time);
    add_notice(
        draft, "spool-damaged",
        "Part of the spool is damaged and was left out. The program may have written over memory that is "
        "not its own.");
  }
  for (const Log& log : process.logs) {
    if (log.header.lost_from == records::never) continue;
    log_is_whole = false;
    // The record that did not fit began a little before it was found not to.
    add_lost_gap(process, draft, std::max(earliest_time, process.time(log.header.lost_from) - 1ms),
                 static_cast<std::uint32_t>(log.header.lost));
    add_notice(
        draft, "disk-full",
        "The spool could not be written to the end. Free some space, or put it elsewhere with --spool.");
  }
  if (process.confused_from) {
    add_lost_gap(process, draft, *process.confused_from);
    add_notice(
        draft, "cupti-confused",
        "CUPTI gave several launches one number, so their kernels cannot be told apart. CUPTI 13.0 does "
        "that to a thread that was inside a CUDA call as an earlier recording or profile of this process "
        "ended. Restart the program and record again.");
  }
  add_experiment_troubles(process, draft);
  if (!add_recorder_troubles(process, draft) && process.control.trace_gpu) {
    add_missing_work(process, draft, log_is_whole);
  }
}

}  // namespace truelap::launch
