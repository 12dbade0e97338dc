#include "capture/launch/spool_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

#include "capture/launch/installation.h"
#include "capture/launch/mapped_bytes.h"
#include "core/model/error.h"
#include "core/store/capture_file.h"

namespace truelap::launch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view spool_prefix = "truelap-spool-";

fs::path temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen && *chosen ? chosen : "/tmp";
}

/// The fields of /proc/PID/stat from the state on; none if there is no such process.
std::vector<std::string> status_of(int pid) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), line, '\0');
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  return {std::istream_iterator<std::string>(fields), {}};
}

bool is_running(int pid) {
  const std::vector<std::string> status = status_of(pid);
  return !status.empty() && status.front() != "Z";
}

/// In clock ticks, or 0.
std::uint64_t start_time_of(int pid) {
  constexpr std::size_t field = 19;
  const std::vector<std::string> status = status_of(pid);
  return status.size() > field ? std::stoull(status[field]) : 0;
}

fs::path made(fs::path folder) {
  mkdir(folder.c_str(), 0700);
  return folder;
}

}  // namespace

Spool::Spool(const fs::path& parent) {
  const fs::path place = fs::absolute(parent.empty() ? temporary_folder() : parent);
  std::string name = place / fmt::format("{}XXXXXX", spool_prefix);
  if (!mkdtemp(name.data())) {
    throw Error(fmt::format("cannot make a spool in {}: {}. Choose another folder with --spool.",
                            place.string(), std::strerror(errno)));
  }
  path_ = name;
  lock_ = lock_shared(path_);
}

Spool::~Spool() {
  if (kept_) return;
  // This goes first, so that a snapshot that is being taken can tell.
  std::error_code ignored;
  fs::remove(path_ / "1" / start_name, ignored);
  fs::remove_all(path_, ignored);
}

RunSpool::RunSpool(fs::path folder, const records::Control& control, const Trace& start)
    : folder_(made(std::move(folder))),
      control_(
          open((folder_ / records::control_name).c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600)),
      output_(folder_ / output_name, control.keep, most_output) {
  if (!control_ || !output_ || write(control_.get(), &control, sizeof control) != sizeof control) {
    throw Error(
        fmt::format("cannot write the spool {}: {}. Free some space, or choose another folder with --spool.",
                    folder_.string(), std::strerror(errno)));
  }
  store::save_capture({{std::make_shared<const Trace>(start)}}, folder_ / start_name);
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

std::vector<std::string> RunSpool::running_processes() const {
  const std::string variable = fmt::format("{}={}", records::spool_variable, folder_.string()) + '\0';
  const std::uint64_t own_start = start_time_of(getpid());
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& process : fs::directory_iterator("/proc", ignored)) {
    const auto text_of = [&process](const char* name) {
      return (std::ostringstream() << std::ifstream(process.path() / name).rdbuf()).str();
    };
    // Reading the memory of a process that is stuck would hang, so older ones are left alone.
    if (start_time_of(std::atoi(process.path().filename().c_str())) < own_start) continue;
    const std::string environment = text_of("environ");
    // A process that sets its title writes over its environment.
    const auto has_joined = [&] {
      const std::string maps = text_of("maps");
      return maps.find(clocks_library) != maps.npos && maps.find((folder_ / "").string()) != maps.npos;
    };
    if (environment.find(variable) == environment.npos &&
        (environment.find("PATH=") != environment.npos || !has_joined()))
      continue;
    const std::string name = text_of("comm");
    names.push_back(name.substr(0, name.find('\n')));
  }
  return names;
}

void RunSpool::end(int status, bool was_interrupted) {
  // These overwrite bytes that exist, so a full disk does not stop them. If they fail, the run reads as
  // recovered.
  const auto set = [this](std::size_t offset, auto value) {
    return pwrite(control_.get(), &value, sizeof value, static_cast<off_t>(offset)) == sizeof value;
  };
  if (set(offsetof(records::Control, wait_status), status) &&
      set(offsetof(records::Control, was_interrupted), std::uint32_t{was_interrupted}))
    set(offsetof(records::Control, ended), spool_stamp());
}

records::Control read_control(const fs::path& folder) {
  records::Control control{.magic = 0};
  const MappedBytes file = map_bytes(folder / records::control_name);
  if (file.bytes.size() == sizeof control || file.bytes.size() == records::first_control_size)
    std::memcpy(static_cast<void*>(&control), file.bytes.data(), file.bytes.size());
  return control;
}

std::vector<FoundSpool> spools_in(const fs::path& place) {
  std::vector<FoundSpool> found;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(place.empty() ? temporary_folder() : place, ignored)) {
    const fs::path& path = entry.path();
    struct stat status {};
    if (path.filename().string().starts_with(spool_prefix) && lstat(path.c_str(), &status) == 0 &&
        S_ISDIR(status.st_mode) && status.st_uid == getuid())
      found.push_back({path, !try_lock_alone(path)});
  }
  std::ranges::sort(found, {},
                    [&ignored](const FoundSpool& one) { return fs::last_write_time(one.path, ignored); });
  return found;
}

std::string not_a_spool(const fs::path& path) {
  return fmt::format("{} is not a spool. Those are folders named {}* in {}.", path.string(), spool_prefix,
                     temporary_folder().string());
}

}  // namespace truelap::launch
