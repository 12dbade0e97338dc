#include "capture/launch/log_past.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

namespace truelap::launch {
namespace {

namespace r = records;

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
    return !std::is_same_v<Record, r::Elapsed> && !std::is_same_v<Record, r::Prefetch> &&
           !std::is_same_v<Record, r::Stamp>;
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

}  // namespace

LogPast past_of(const Log& log, std::int64_t horizon) {
  const auto& [kept, spilled, window] = log.parts;
  Lasting lasting;
  take_old(kept, r::never, lasting);
  LogPast past;
  past.spilled = take_old(spilled, horizon, lasting);
  past.kept = lasting.bytes();
  past.is_all_spent = past.spilled == spilled.size() && take_old(window, horizon, lasting) == window.size() &&
                      !lasting.describes_process();
  return past;
}

void PassedLogs::skip_past(std::span<const std::filesystem::path> paths, std::span<LogBytes> logs,
                           std::int64_t horizon) {
  auto earlier = std::exchange(passed_, {});
  for (std::size_t index = 0; index < logs.size(); ++index) {
    LogBytes& bytes = logs[index];
    Passed& passed = passed_[paths[index]] = std::move(earlier[paths[index]]);
    const auto skip = [&bytes, &passed] {
      // The file itself may have been trimmed further since.
      if (passed.bytes <= bytes.trimmed || passed.bytes - bytes.trimmed > bytes.spilled.size()) return;
      bytes.spilled.remove_prefix(passed.bytes - bytes.trimmed);
      bytes.trimmed = passed.bytes;
      bytes.kept = passed.kept;
    };
    skip();
    const std::optional<Log> log = parse_log(bytes);
    if (!log || log->cut_short) continue;
    LogPast past = past_of(*log, horizon);
    if (past.spilled == 0) continue;
    passed = {std::move(past.kept), bytes.trimmed + past.spilled};
    skip();
  }
}

}  // namespace truelap::launch
