#include "capture/launch/log_trimming.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <atomic>
#include <csignal>
#include <fstream>

#include <sys/syscall.h>
#include "capture/launch/log_files.h"
#include "capture/launch/log_past.h"
#include "capture/launch/stamped_file.h"
#include "core/model/error.h"

namespace truelap::launch {
namespace {

namespace fs = std::filesystem;
namespace r = records;

bool make_hole(const fs::path& path, std::uint64_t from, std::uint64_t bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  return fallocate(file.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(from),
                   static_cast<off_t>(bytes)) == 0;
}

bool has_ended(const r::LogHeader& header) {
  return syscall(SYS_tgkill, header.pid, header.tid, 0) != 0 && errno == ESRCH;
}

/// Returns the bytes that no longer count against the size limit.
std::int64_t trim_log(const fs::path& path, std::int64_t horizon, bool shares_process_ids) {
  const LogOnDisk file(path);
  const LogBytes bytes = file.bytes();
  const std::optional<Log> log = parse_log(bytes);
  if (!log || log->cut_short) return 0;
  const std::string_view kept = log->parts[0];
  const auto [now_kept, old, is_all_spent] = past_of(*log, horizon);

  if (is_all_spent && shares_process_ids && has_ended(log->header) &&
      LogOnDisk(path).bytes().head == bytes.head) {
    const auto size = static_cast<std::int64_t>(fs::file_size(path) - bytes.trimmed + kept.size());
    fs::remove(path);
    fs::remove(kept_file_of(path));
    return size;
  }
  if (old == 0) return 0;

  const KeptHeader header{bytes.trimmed + old};
  const fs::path fresh = path.parent_path() / "kept.partial";
  std::ofstream out(fresh, std::ios::binary);
  out.write(reinterpret_cast<const char*>(&header), sizeof header) << now_kept;
  out.close();
  if (!out) return 0;  // The disk is full; the next round tries again.
  fs::rename(fresh, kept_file_of(path));
  // From the start, since a block is given back only once all of it is in a hole.
  if (!make_hole(path, r::log_head_size, header.trimmed))
    throw Error(fmt::format("cannot trim {}: {}", path.string(), std::strerror(errno)));
  return static_cast<std::int64_t>(old + kept.size()) - static_cast<std::int64_t>(now_kept.size());
}

}  // namespace

bool can_trim_in(const fs::path& folder) {
  const fs::path probe = folder / "probe";
  std::ofstream(probe) << "x";
  const bool can = make_hole(probe, 0, 1);
  fs::remove(probe);
  return can;
}

void trim_run(const fs::path& folder, std::int64_t horizon) {
  const Descriptor lock = try_lock_alone(folder);
  if (!lock) return;
  const Descriptor file(open((folder / r::control_name).c_str(), O_RDWR | O_CLOEXEC));
  void* memory = mmap(nullptr, sizeof(r::Control), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED)
    throw Error(fmt::format("cannot trim {}: {}", folder.string(), std::strerror(errno)));
  const std::shared_ptr<r::Control> control(static_cast<r::Control*>(memory),
                                            [](r::Control* mapped) { munmap(mapped, sizeof *mapped); });
  // Past a stretch's end there is no more to make room for, and its last part is what is wanted.
  horizon = std::min(horizon, std::atomic_ref(control->until).load() - control->keep);
  control->trimmed_before = std::max(control->trimmed_before, horizon);
  for (const fs::path& log : logs_in(folder))
    std::atomic_ref(control->bytes) -=
        trim_log(log, horizon, control->process_namespace != 0 && control->has_other_process_ids == 0);
}

}  // namespace truelap::launch
