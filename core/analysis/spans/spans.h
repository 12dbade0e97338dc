#pragma once

#include "core/analysis/numbers/output_numbers.h"
#include "core/analysis/spans/sites.h"
#include "core/model/shared_rows.h"

namespace truelap::spans {

/// Two sites of clock reads, each as `Location::text()` writes it: "bench.cu:41" or "main+0x4c".
struct SitePair {
  std::string start;
  std::string stop;
  bool operator==(const SitePair&) const = default;
};

/// What the user says of pairs.
struct Overrides {
  std::vector<SitePair> pair;        ///< Stopwatches, whatever the evidence says.
  std::vector<SitePair> unpair;      ///< Not stopwatches.
  bool ignore_subtractions = false;  ///< Pair as if the capture held none.
};

/// A place where the program read a host clock, paired or not.
struct ClockSite {
  Location location;
  std::string timer;
  std::uint32_t reads = 0;
};

/// Clock reads that are no timer's.
struct SetAside {
  enum class Reason : std::uint8_t { library, signal_handler, seed, deadline };

  Reason reason = Reason::library;
  std::string library;
  std::uint64_t reads = 0;
};

/// Which reads and events form readings, and whose work each times.
struct Spans {
  std::shared_ptr<const work::RunIndex> index;
  std::shared_ptr<const Sites> sites;
  std::vector<Stopwatch> stopwatches;  ///< In order of first reading.
  SharedRows<Reading> readings;
  std::vector<work::Team> teams;
  std::vector<ClockSite> clock_sites;  ///< What the user can pair by hand.
  std::uint32_t host_only_timers = 0;  ///< Left out: they hold no launch, copy or wait.
  std::vector<Notice> notices;         ///< Such as an override that matched nothing.

  std::vector<SetAside> set_aside;  ///< Most reads first.

  const Trace& trace() const { return index->trace(); }
  const work::Submissions& submissions(const Reading& reading) const {
    return *teams[reading.team].submissions;
  }
  /// Of the calls that the reading's team made inside it.
  CallId first_call(work::CallList list, const Reading& reading) const {
    return index->calls().first(list, teams[reading.team].threads, reading.first_call, reading.end_call);
  }
  std::size_t count_calls(work::CallList list, const Reading& reading) const {
    return index->calls().count(list, teams[reading.team].threads, reading.first_call, reading.end_call);
  }
};

/// O(n log n).
Spans find_spans(std::shared_ptr<const work::RunIndex> index, const numbers::OutputNumbers& output,
                 const Overrides& overrides);

/// When the program's own profiler took CUPTI from the recorder, if one did.
std::optional<Time> other_profiler_from(const Trace& trace);

/// The GPU that a reading's first submission went to, or no_id.
DeviceId device_of(const Trace& trace, const Reading& reading);

}  // namespace truelap::spans
