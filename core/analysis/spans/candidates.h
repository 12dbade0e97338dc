#pragma once

#include <vector>

#include "core/analysis/spans/read_sequence.h"
#include "core/analysis/work/run_index.h"

namespace truelap::spans {

/// What the user or the program's output says of a pair, from weakest to strongest.
enum class Backing : std::uint8_t {
  none,
  hinted,         ///< A time that was printed with few digits agrees with it.
  maybe_printed,  ///< A number matches it, and another pair too.
  printed,
  by_hand,
};

/// Two places of a ReadSequence whose reads the program might subtract.
struct Candidate {
  std::uint32_t start = 0;
  std::uint32_t stop = 0;
  double score = 0;  ///< How much it looks like a stopwatch; nothing at or below 0 is one without backing.
  Backing backing = Backing::none;
  bool uses_gpu = false;
  bool is_waited =
      false;  ///< All work had been waited for by the stop, so a verdict cannot be `stopped-early`.
  bool is_adjacent = false;      ///< No other read comes between.
  bool is_back_to_back = false;  ///< Nor anything else that takes long.
  bool is_symmetric = false;     ///< Both are read by one function, or by the start and stop of a class.
  bool is_named = false;         ///< By functions named like a start and a stop.
  /// The launches, copies and waits before its first start and before its first stop. Candidates that
  /// agree in both time the same work.
  std::pair<std::size_t, std::size_t> work;
};

/// Each place paired with itself and with the few read shortly before it, judged on their first readings.
/// `is_timestamp` marks the places whose values the program printed as they are.
std::vector<Candidate> candidates_of(const work::RunIndex& index, const Sites& sites,
                                     const ReadSequence& sequence, const std::vector<bool>& is_timestamp);

}  // namespace truelap::spans
