#pragma once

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
  bool is_waited = false;      ///< All work had been waited for by the stop, so it cannot be `stopped-early`.
  bool is_adjacent = false;    ///< No other read comes between.
  bool is_one_moment = false;  ///< Nor anything else that takes long.
  bool is_alike = false;       ///< Both are read by the same code, or by two methods of one timer.
  /// The launches, copies and waits before its first start and before its first stop. Candidates that
  /// agree in both time the same work.
  std::pair<std::size_t, std::size_t> work;

  /// The score, with what the output adds.
  double worth() const;
};

/// Each place paired with itself and with the few read shortly before it, scored on their first readings. The
/// score knows the shape of the stacks and what happens between the reads, and no name. `is_timestamp` marks
/// the places whose values the program printed as they are.
std::vector<Candidate> candidates_of(const work::RunIndex& index, const Sites& sites,
                                     const ReadSequence& sequence, const std::vector<bool>& is_timestamp);

}  // namespace truelap::spans
