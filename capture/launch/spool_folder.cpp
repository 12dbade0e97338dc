#include "capture/launch/spool_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>

#include "capture/launch/counters.h"
#include "capture/launch/mapped_bytes.h"
#include "capture/launch/spool_reader.h"
#include "capture/launch/spooled_process.h"
#include "core/model/error.h"
#include "core/store/capture_file.h"

namespace truelap::launch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view spool_prefix = "truelap-spool-";
constexpr const char* start_name = "start.truelap";
constexpr const char* output_name = "output";
constexpr std::size_t most_output = 16 << 20;

/// Precedes each piece of the output file.
struct OutputHeader {
  std::int64_t stamp;
  std::uint32_t size;
  std::uint32_t is_stderr;
};

fs::path temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen && *chosen ? chosen : "/tmp";
}

Descriptor lock_folder(const fs::path& folder) {
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : Descriptor();
}

bool is_running(int pid) {
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), status);
  const std::size_t name_end = status.rfind(") ");
  return name_end != std::string::npos && status[name_end + 2] != 'Z';
}

void add_output_chunks(std::string_view bytes, const records::Control& control, Trace& draft) {
  std::size_t total = 0;
  for (OutputHeader header{}; bytes.size() >= sizeof header;) {
    std::memcpy(&header, bytes.data(), sizeof header);
    const std::string_view text = bytes.substr(sizeof header, header.size);
    draft.output.push_back({time_in_run(control, header.stamp), header.is_stderr != 0, std::string(text)});
    bytes.remove_prefix(sizeof header + text.size());
    total += text.size();
  }
  if (total >= most_output) {
    add_notice(draft, "output-cut", "Only the first 16 MiB of the program's output are kept in the capture.");
  }
}

void add_ending(const records::Control& control, Trace& draft) {
  if (control.ended == records::never) {
    draft.info.complete = false;
    add_notice(draft, "recovered",
               "This run was recovered from its spool after Truelap was stopped. How the program ended is "
               "not known.");
  } else if (WIFEXITED(control.wait_status)) {
    draft.info.exit_code = WEXITSTATUS(control.wait_status);
  } else {
    const int signal = WTERMSIG(control.wait_status);
    draft.info.signal = signal;
    draft.info.complete = false;
    const bool crashed = signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGFPE ||
                         signal == SIGILL || signal == SIGTRAP;
    add_notice(draft, crashed ? "target-crashed" : "target-stopped",
               fmt::format("The program {} signal {} ({}). The capture holds what it did until then.",
                           crashed ? "crashed with" : "was stopped by", signal, strsignal(signal)));
  }
}

}  // namespace

std::int64_t spool_stamp() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_RAW, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

Spool::Spool(const fs::path& parent) {
  const fs::path place = fs::absolute(parent.empty() ? temporary_folder() : parent);
  std::string name = place / fmt::format("{}XXXXXX", spool_prefix);
  if (!mkdtemp(name.data())) {
    throw Error(fmt::format("cannot make a spool in {}: {}. Choose another folder with --spool.",
                            place.string(), std::strerror(errno)));
  }
  path_ = name;
  lock_ = lock_folder(path_);
}

Spool::~Spool() {
  std::error_code ignored;
  if (!kept_) fs::remove_all(path_, ignored);
}

RunSpool::RunSpool(fs::path folder, const records::Control& control, const Trace& start)
    : folder_(std::move(folder)) {
  mkdir(folder_.c_str(), 0700);
  const auto create = [this](const char* name) {
    return Descriptor(open((folder_ / name).c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600));
  };
  control_ = create(records::control_name);
  output_ = create(output_name);
  if (!control_ || !output_ || write(control_.get(), &control, sizeof control) != sizeof control) {
    throw Error(
        fmt::format("cannot write the spool {}: {}. Free some space, or choose another folder with --spool.",
                    folder_.string(), std::strerror(errno)));
  }
  store::save_capture({{std::make_shared<const Trace>(start)}}, folder_ / start_name);
}

void RunSpool::add_output(bool is_stderr, std::string_view bytes) {
  bytes = bytes.substr(0, most_output - output_bytes_);
  if (bytes.empty() || !output_) return;
  OutputHeader header{spool_stamp(), static_cast<std::uint32_t>(bytes.size()), is_stderr};
  const iovec parts[] = {{&header, sizeof header}, {const_cast<char*>(bytes.data()), bytes.size()}};
  // After a short write, anything more would be misread.
  if (writev(output_.get(), parts, 2) != static_cast<ssize_t>(sizeof header + bytes.size())) output_ = {};
  output_bytes_ += bytes.size();
}

std::vector<int> RunSpool::running_cuda_processes() const {
  std::vector<int> running;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(records::cuda_marker)) continue;
    const int pid = std::atoi(name.c_str() + std::strlen(records::cuda_marker));
    if (is_running(pid)) running.push_back(pid);
  }
  return running;
}

void RunSpool::end(int status) {
  // These overwrite bytes that exist, so a full disk does not stop them. If they fail, the run reads as
  // recovered.
  const std::int64_t now = spool_stamp();
  if (pwrite(control_.get(), &status, sizeof status, offsetof(records::Control, wait_status)) ==
      sizeof status) {
    std::ignore = pwrite(control_.get(), &now, sizeof now, offsetof(records::Control, ended));
  }
}

records::Control read_run(const fs::path& folder, ModuleFiles& modules, TraceBuilder& builder) {
  records::Control control{.magic = 0};
  const MappedBytes control_file = map_bytes(folder / records::control_name);
  if (control_file.bytes.size() == sizeof control)
    std::memcpy(&control, control_file.bytes.data(), sizeof control);
  const Capture start =
      control.magic == records::spool_magic ? store::load_capture(folder / start_name) : Capture{};
  if (start.runs.empty()) {
    throw Error(fmt::format("{} is damaged, or is the spool of another version of Truelap", folder.string()));
  }
  Trace& draft = builder.draft();
  draft.info = start.runs.front()->info;
  draft.notices = start.runs.front()->notices;
  add_ending(control, draft);
  add_output_chunks(map_bytes(folder / output_name).bytes, control, draft);
  if (draft.info.kind == RunKind::counters) {
    add_counters(folder, builder);
    return control;
  }

  std::map<fs::path, MappedBytes> files;  // Their names sort by age.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == records::log_suffix) files[entry.path()] = map_bytes(entry.path());
  }
  std::vector<std::string_view> logs;
  logs.reserve(files.size());
  for (const auto& [path, file] : files) logs.push_back(file.bytes);
  add_logs(control, logs, modules, builder);
  return control;
}

Capture recover_spool(const fs::path& spool) {
  Capture capture;
  ModuleFiles modules;
  for (int run = 1; fs::exists(spool / std::to_string(run) / start_name); ++run) {
    TraceBuilder builder;
    read_run(spool / std::to_string(run), modules, builder);
    capture.runs.push_back(std::move(builder).finish());
  }
  if (capture.runs.empty()) {
    throw Error(fmt::format("{} is not a spool. Those are folders named {}* in {}.", spool.string(),
                            spool_prefix, temporary_folder().string()));
  }
  return capture;
}

std::optional<fs::path> latest_abandoned_spool() {
  std::optional<fs::path> latest;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(temporary_folder(), ignored)) {
    const fs::path& path = entry.path();
    struct stat status {};
    if (!path.filename().string().starts_with(spool_prefix) || lstat(path.c_str(), &status) != 0 ||
        !S_ISDIR(status.st_mode) || status.st_uid != getuid() || !lock_folder(path)) {
      continue;
    }
    if (!latest || fs::last_write_time(path, ignored) > fs::last_write_time(*latest, ignored)) latest = path;
  }
  return latest;
}

}  // namespace truelap::launch
