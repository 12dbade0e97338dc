#include "core/analysis/verdicts/partners.h"

#include <algorithm>
#include <map>

namespace truelap::verdicts {
namespace {

auto work_key(const ledgers::Reading& reading) {
  return std::tuple(reading.own.extent.start, reading.own.extent.end, reading.own.operations(),
                    reading.thread);
}

}  // namespace

std::vector<spans::StopwatchId> partners_of(const std::vector<Stopwatch>& stopwatches,
                                            const ledgers::Ledgers& ledgers) {
  constexpr std::size_t readings_to_try = 4;  // The last few: one of the two may have a round more.
  // A stopwatch that can be believed makes the better comparison; then the tighter one.
  using Ranked = std::tuple<Verdict, Duration, spans::StopwatchId>;
  std::map<decltype(work_key({})), std::vector<Ranked>> by_work;
  for (const Stopwatch& stopwatch : stopwatches) {
    for (const spans::ReadingId id :
         std::span(stopwatch.readings).last(std::min(readings_to_try, stopwatch.readings.size()))) {
      const ledgers::Reading reading = ledgers.readings[id];
      if (reading.own.operations() > 0 && stopwatch.owner == spans::Owner::user)
        by_work[work_key(reading)].emplace_back(stopwatch.verdict, reading.value, reading.stopwatch);
    }
  }
  std::vector<spans::StopwatchId> partners(stopwatches.size(), no_id);
  const auto id_of = [](const Ranked& one) { return std::get<spans::StopwatchId>(one); };
  for (auto& entry : by_work) {
    std::vector<Ranked>& same = entry.second;
    std::sort(same.begin(), same.end());
    const auto is_of_first_kind = [&](const Ranked& one) {
      return stopwatches[id_of(one)].kind == stopwatches[id_of(same.front())].kind;
    };
    const auto other = std::find_if_not(same.begin(), same.end(), is_of_first_kind);
    if (other == same.end()) continue;
    for (const Ranked& one : same)
      partners[id_of(one)] = id_of(is_of_first_kind(one) ? *other : same.front());
  }
  return partners;
}

spans::ReadingId reading_of_partner(const Readings& readings, spans::ReadingId id,
                                    const spans::Stopwatch& partner) {
  const Reading reading = readings[id];
  if (reading.own.operations() == 0) return no_id;
  const std::vector<spans::ReadingId>& others = partner.readings;
  auto after = std::partition_point(others.begin(), others.end(), [&](spans::ReadingId other) {
    return readings[other].first_call < reading.end_call;
  });
  constexpr int furthest_back = 64;  // Other threads' readings may lie between.
  for (int steps = 0; after != others.begin() && steps < furthest_back; ++steps) {
    if (work_key(readings[*--after]) == work_key(reading)) return *after;
  }
  return no_id;
}

}  // namespace truelap::verdicts
