#include "capture/launch/log_trimming.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <map>

#include <sys/syscall.h>
#include "capture/launch/log_files.h"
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

/// The records of a log's old part that still say something, in their order.
class Lasting {
 public:
  /// False, and nothing is taken, at the first record that is not old.
  template <class Record>
  bool take(const Record& record, std::string_view bytes, std::int64_t horizon) {
    if (const std::optional<std::int64_t> stamp = passing_stamp(record)) return *stamp < horizon;
    if constexpr (requires { record.time; } && !std::is_same_v<Record, r::Stamp>) {
      if (record.time >= horizon) return false;
    }
    if (lasts(record)) kept_.push_back(bytes);
    return true;
  }

  std::string bytes() const { return fmt::to_string(fmt::join(kept_, "")); }
  /// Whether other threads' records may depend on it.
  bool describes_process() const { return describes_process_ || !allocations_.empty() || !created_.empty(); }

 private:
  using Places = std::map<std::uint64_t, std::vector<std::size_t>>;

  bool forget(Places& places, std::uint64_t key) {
    const auto earlier = places.extract(key);
    if (!earlier) return false;
    for (const std::size_t place : earlier.mapped()) kept_[place] = {};
    return true;
  }
  bool replace(Places& places, std::uint64_t key) {
    forget(places, key);
    return join(places, key);
  }
  bool join(Places& places, std::uint64_t key) {
    places[key].push_back(kept_.size());
    return true;
  }

  // Each says whether the record is kept, and drops those that it outdates.
  template <class Record>
  bool lasts(const Record&) {
    describes_process_ = describes_process_ || std::is_same_v<Record, r::Device>;
    return !std::is_same_v<Record, r::Elapsed> && !std::is_same_v<Record, r::Stamp>;
  }
  bool lasts(const r::Task&) { return replace(task_, 0); }
  bool lasts(const r::Created& created) { return replace(created_, created.handle); }
  bool lasts(const r::GraphEvent& node) { return join(created_, node.graph); }
  bool lasts(const r::GraphKernels& graph) { return join(created_, graph.graph); }
  bool lasts(const r::Memory& memory) {
    const bool is_free = memory.kind == r::MemoryKind::freed;
    // A free is kept only where another thread's log has the allocation.
    if (is_free) return !forget(allocations_, memory.address) && replace(frees_, memory.address);
    return replace(allocations_, memory.address);
  }
  bool lasts(const r::Note& note) {
    describes_process_ = true;
    return note.topic != r::Topic::dropped && replace(notes_, static_cast<std::uint64_t>(note.topic));
  }

  std::vector<std::string_view> kept_;
  Places task_, created_, allocations_, frees_, notes_;
  bool describes_process_ = false;
};

/// How many of the bytes were old.
std::size_t take_old(std::string_view bytes, std::int64_t horizon, Lasting& lasting) {
  std::size_t taken = 0;
  for (bool is_old = true; is_old;) {
    const std::string_view rest = bytes.substr(taken);
    auto visit = [&]<class Record>(const Record& record) {
      is_old = lasting.take(record, rest.substr(0, sizeof record + r::padded(record.tag.tail)), horizon);
    };
    const std::size_t size = visit_record(rest, visit);
    if (size == 0) break;
    if (is_old) taken += size;
  }
  return taken;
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
  const auto& [kept, spilled, window] = log->parts;
  Lasting lasting;
  take_old(kept, r::never, lasting);
  const std::size_t old = take_old(spilled, horizon, lasting);
  const std::string now_kept = lasting.bytes();

  if (old == spilled.size() && shares_process_ids && has_ended(log->header) &&
      take_old(window, horizon, lasting) == window.size() && !lasting.describes_process() &&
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
