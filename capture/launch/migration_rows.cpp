#include "capture/launch/spooled_process.h"

namespace truelap::launch {
namespace {

/// Pages that move closer together than this are one burst.
constexpr Duration burst_gap = 1ms;

/// The latest prefetch before it that names its pages and goes its way, or no_id.
CallId prefetch_behind(const records::Migration& move, const SpooledProcess& process, const Trace& draft) {
  constexpr std::ptrdiff_t most_queued = 1024;
  const auto after = std::ranges::partition_point(process.prefetches, [&](const auto& prefetch) {
    return draft.calls[prefetch.first].start <= process.time(move.start);
  });
  for (auto at = after; at != process.prefetches.begin() && after - at < most_queued;) {
    const auto& [call, asked] = *--at;
    if (asked.to_host == move.to_host && move.address < asked.address + asked.bytes &&
        asked.address < move.address + move.bytes && draft.calls[call].stream != no_id)
      return call;
  }
  return no_id;
}

}  // namespace

void add_migrations(SpooledProcess& process, TraceBuilder& builder) {
  static_assert(static_cast<int>(records::MigrationCause::eviction) ==
                static_cast<int>(MigrationCause::eviction));
  Trace& draft = builder.draft();
  std::vector<records::Migration> moves;
  for (const Log& log : process.logs) {
    for_each_record(log, [&moves](const records::Migration& move) {
      if (move.cause <= records::MigrationCause::eviction) moves.push_back(move);
    });
  }
  std::ranges::sort(moves, {}, &records::Migration::start);
  std::ranges::stable_sort(process.prefetches, {},
                           [&draft](const auto& prefetch) { return draft.calls[prefetch.first].start; });

  std::map<std::tuple<CallId, DeviceId, bool, MigrationCause>, std::vector<Migration>> bursts;
  for (const records::Migration& move : moves) {
    const Interval span = process.interval(move.start, move.end);
    const auto cause = static_cast<MigrationCause>(move.cause);
    const CallId call = cause == MigrationCause::prefetch ? prefetch_behind(move, process, draft) : no_id;
    if (call == no_id && process.is_within_pause(span)) continue;
    const DeviceId device = process.device(move.device, draft);
    std::vector<Migration>& alike = bursts[{call, device, move.to_host != 0, cause}];
    if (alike.empty() || span.start > alike.back().end + burst_gap)
      alike.push_back({span.start, span.end, process.id, device, move.to_host != 0, cause});
    alike.back().end = std::max(alike.back().end, span.end);
    alike.back().bytes += move.bytes;
  }
  for (const auto& [key, alike] : bursts) {
    const CallId call = std::get<0>(key);
    for (const Migration& burst : alike) {
      if (call == no_id) {
        draft.migrations.push_back(burst);
        continue;
      }
      const NameId name = builder.name(burst.to_host ? "Prefetch DtoH" : "Prefetch HtoD");
      draft.operations.push_back(
          {burst.start, burst.end, call, draft.calls[call].stream,
           builder.work({.kind = WorkKind::copy, .name = name, .bytes = burst.bytes})});
    }
  }
}

}  // namespace truelap::launch
