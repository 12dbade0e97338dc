#pragma once

#include <map>

#include "core/analysis/spans/spans.h"

namespace truelap::spans {

/// The spans while this stage puts them together. Nothing outside it sees one.
struct Draft {
  /// `start` and `stop` are canonical sites, or whatever else tells the stopwatches of one kind apart.
  struct Key {
    StopwatchKind kind = StopwatchKind::event;
    ProcessId process = 0;
    std::uint32_t start = no_id;
    std::uint32_t stop = no_id;
    ClockId clock = 0;
    std::uint32_t part = 0;  ///< Two subtractions may use the same sites: for laps and for their total.
    auto operator<=>(const Key&) const = default;
  };

  /// Returns the reading's stopwatch. If it has one reading only, it is new.
  Stopwatch& add(const Key& key, Reading reading) {
    const auto [place, is_new] = ids.try_emplace(key, static_cast<StopwatchId>(stopwatches.size()));
    if (is_new) stopwatches.push_back({.kind = key.kind, .clock = key.clock});
    reading.stopwatch = place->second;
    Stopwatch& stopwatch = stopwatches[place->second];
    stopwatch.readings.push_back(static_cast<ReadingId>(readings.size()));
    readings.push_back(reading);
    return stopwatch;
  }

  const work::RunIndex& index;
  const Sites& sites;
  work::TeamBuilder teams{index};
  std::vector<Stopwatch> stopwatches;
  std::vector<Reading> readings;
  std::vector<ClockSite> clock_sites;
  std::vector<Notice> notices;
  std::map<Key, StopwatchId> ids;  ///< Valid until stopwatches are dropped or sorted.
};

}  // namespace truelap::spans
