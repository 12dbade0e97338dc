#pragma once
#include "core/analysis/groups/groups.h"

namespace truelap::verdicts {

/// From best to worst.
enum class Verdict : std::uint8_t { sound, unknown, mixed, wrong };
std::string_view name_of(Verdict verdict);

struct Judgement {
  Verdict verdict = Verdict::unknown;
  bool steady = true;      ///< False for a first call or a recompile, when other readings have neither.
  bool is_hollow = false;  ///< It holds no GPU work, though the same timing code elsewhere holds kernels.
};

struct Reading : ledgers::Reading, Judgement {};

/// Why a stopwatch is `unknown`.
enum class Doubt : std::uint8_t {
  none,
  pairing,         ///< The program may not subtract these two.
  untraced,        ///< The run has no operations.
  profiled,        ///< Another profiler had taken CUPTI.
  unplaced,        ///< Its events have no place on the timeline.
  paused,          ///< Recording was off.
  misfit,          ///< It does not fit the calls and operations round it.
  lost,            ///< Some of its readings lack work.
  lacking,         ///< All of them do.
  lacking_no_wait  ///< All of them do, and it holds no wait.
};

struct Group : groups::Group {
  Verdict verdict = Verdict::unknown;
  spans::ReadingId typical = 0;
};

struct Stopwatch : spans::Stopwatch {
  printed::Quote quote;
  std::vector<Group> groups;  ///< If it has any, its verdict and typical reading are those of the worst.
  Verdict verdict = Verdict::unknown;
  spans::ReadingId typical = 0;  ///< The median of the steady readings that have the stopwatch's verdict.
  Doubt doubt = Doubt::none;
  std::uint32_t readings_with_ledger = 0;
  spans::StopwatchId partner = no_id;        ///< A stopwatch of another kind round the same work.
  bool times_submission = false;             ///< On purpose.
  spans::StopwatchId work_timed_by = no_id;  ///< If it does.

  /// It does not claim to time one piece of GPU work, so it cannot be wrong about it.
  bool makes_no_claim() const {
    return whole_program || is_interleaved || times_submission || kind == spans::StopwatchKind::range;
  }
};

using Readings = JoinedRows<Reading, decltype(ledgers::Ledgers::readings), Judgement>;

struct Verdicts {
  std::shared_ptr<const ledgers::Ledgers> ledgers;
  Readings readings;
  std::vector<Stopwatch> stopwatches;
};

/// O(readings * log n).
Verdicts judge(std::shared_ptr<const ledgers::Ledgers> ledgers, const numbers::OutputNumbers& output,
               const std::vector<printed::PrintedNumber>& printed);

}  // namespace truelap::verdicts
