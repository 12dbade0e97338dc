#include "capture/launch/run_reader.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>
#include <deque>
#include <thread>

#include "capture/launch/conditions.h"
#include "capture/launch/counters.h"
#include "capture/launch/log_files.h"
#include "capture/launch/spool_folder.h"
#include "capture/launch/spool_reader.h"
#include "capture/launch/spooled_process.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/store/capture_file.h"

namespace truelap::launch {
namespace {

namespace fs = std::filesystem;

void add_output(const fs::path& folder, const records::Control& control, Trace& draft) {
  StampedPieces output = read_stamped(folder / output_name);
  for (auto& [stamp, is_stderr, bytes] : output.pieces) {
    if (control.keep == 0 || stamp >= control.from)
      draft.output.push_back({time_in_run(control, stamp), is_stderr != 0, std::move(bytes)});
  }
  if (output.fullest >= most_output)
    add_notice(draft, "output-cut", "Only the first 16 MiB of the program's output are kept in the capture.");
}

void add_ending(const records::Control& control, bool outlived_recording, Trace& draft) {
  std::vector<Notice> later = std::exchange(draft.notices, {});
  const int signal = WIFEXITED(control.wait_status) ? 0 : WTERMSIG(control.wait_status);
  const bool crashed = signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGFPE ||
                       signal == SIGILL || signal == SIGTRAP;
  if (control.ended == records::never) {
    add_notice(draft, "recovered",
               "This run was recovered from its spool after Truelap was stopped. How the program ended is "
               "not known.");
  } else if (signal == 0) {
    draft.info.exit_code = WEXITSTATUS(control.wait_status);
  } else {
    draft.info.signal = signal;
    if (crashed || !outlived_recording) {
      add_notice(draft, crashed ? "target-crashed" : "target-stopped",
                 fmt::format("The program {} signal {} ({}). The capture holds what it did until then.",
                             crashed ? "crashed with" : "was stopped by", signal, strsignal(signal)));
    }
  }
  if (control.was_interrupted && !outlived_recording) {
    add_notice(draft, "target-stopped",
               "The recording was interrupted. The capture holds what the program did until then.");
  }
  draft.info.complete = draft.info.complete && draft.notices.empty();
  std::ranges::move(later, std::back_inserter(draft.notices));
}

/// The end of a run, where only that is wanted.
struct Tail {
  Duration length;
  PassedLogs& passed;
};

/// `cut` is the moment at which a run that goes on is taken to end. The caller holds the folder's lock.
void read_folder(const fs::path& folder, std::optional<std::int64_t> cut, const Tail* tail,
                 ModuleFiles& modules, TraceBuilder& builder) {
  records::Control control = read_control(folder);
  const Capture start =
      control.magic == records::spool_magic ? store::load_capture(folder / start_name) : Capture{};
  if (start.runs.empty())
    throw Error(fmt::format("{} is damaged, or is the spool of another version of Truelap", folder.string()));
  Trace& draft = builder.draft();
  draft.info = start.runs.front()->info;
  draft.notices = start.runs.front()->notices;

  const bool goes_on = cut && control.ended == records::never;
  if (goes_on) {
    if (control.until > *cut) control.limit_reached = 0;
    control.until = std::min(control.until, *cut);
    control.ended = *cut + ns(settling_time);
  }
  if (tail) control.keep = ns(tail->length);
  if (control.keep > 0) {
    const std::int64_t end = std::min(control.until, control.ended);
    const std::int64_t first =
        std::max(control.trimmed_before, end == records::never ? 0 : end - control.keep);
    if (first > control.zero) control.from = std::max(control.from, first);
  }

  bool outlived_recording = false;
  if (draft.info.kind == RunKind::counters) {
    add_counters(folder, builder);
  } else {
    std::deque<LogOnDisk> files;
    std::vector<LogBytes> logs;
    const std::vector<fs::path> paths = logs_in(folder);
    logs.reserve(paths.size());
    for (const fs::path& path : paths) logs.push_back(files.emplace_back(path).bytes());
    if (tail) tail->passed.skip_past(paths, logs, control.from);
    outlived_recording =
        add_logs(control, logs, modules, builder,
                 {control.keep > 0 ? control.from : INT64_MIN, goes_on ? control.until : records::never});
    add_conditions(read_conditions(folder / conditions_name, control.keep > 0 ? control.from : INT64_MIN),
                   draft, [&control](std::int64_t stamp) { return time_in_run(control, stamp); });
  }
  add_output(folder, control, draft);
  if (!goes_on) return add_ending(control, outlived_recording, draft);
  add_notice(draft, "snapshot",
             fmt::format("The program was still running when this was written, {} after its start.",
                         format_duration(time_in_run(control, *cut).time_since_epoch())));
}

void read_up_to_now(const fs::path& folder, const Tail* tail, ModuleFiles& modules, TraceBuilder& builder) {
  const std::int64_t cut = spool_stamp();
  if (read_control(folder).ended == records::never) std::this_thread::sleep_for(settling_time);
  // Not before the wait: snapshots that follow one another would keep the spool from being trimmed.
  const Descriptor lock = lock_shared(folder);
  read_folder(folder, cut, tail, modules, builder);
}

std::vector<fs::path> runs_in(const fs::path& spool) {
  std::vector<fs::path> folders;
  for (int run = 1; fs::exists(spool / std::to_string(run) / start_name); ++run)
    folders.push_back(spool / std::to_string(run));
  return folders;
}

}  // namespace

void read_run(const fs::path& folder, ModuleFiles& modules, TraceBuilder& builder) {
  const Descriptor lock = lock_shared(folder);
  read_folder(folder, std::nullopt, nullptr, modules, builder);
}

void read_run_so_far(const fs::path& folder, ModuleFiles& modules, TraceBuilder& builder) {
  read_up_to_now(folder, nullptr, modules, builder);
}

Capture recover_spool(const fs::path& spool) {
  Capture capture;
  ModuleFiles modules;
  for (const fs::path& folder : runs_in(spool)) {
    TraceBuilder builder;
    read_run(folder, modules, builder);
    capture.runs.push_back(std::move(builder).finish());
  }
  if (capture.runs.empty()) throw Error(not_a_spool(spool));
  return capture;
}

std::optional<Capture> Snapshots::take() {
  // The recording's end removes this first, and then the other files one by one.
  const auto has_ended = [this] { return !fs::exists(spool_ / "1" / start_name); };
  Capture capture;
  try {
    const std::vector<fs::path> folders = runs_in(spool_);
    const Tail tail{last_, passed_};
    for (const fs::path& folder : folders) {
      if (last_ > 0ns && &folder != &folders.back()) continue;
      TraceBuilder builder;
      read_up_to_now(folder, last_ > 0ns ? &tail : nullptr, modules_, builder);
      capture.runs.push_back(std::move(builder).finish());
    }
  } catch (const std::exception&) {
    if (!has_ended()) throw;
  }
  return has_ended() ? std::nullopt : std::optional(std::move(capture));
}

}  // namespace truelap::launch
