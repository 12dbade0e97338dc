#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/analysis/work/submissions.h"

namespace truelap::work {

/// What recording adds to each call.
class RecordingCost {
 public:
  explicit RecordingCost(const Trace& trace);

  /// False for imports, and for captures from before the recorder timed itself.
  bool is_known() const { return !by_api_.empty(); }
  Duration of(ApiId api) const { return by_api_[api]; }

 private:
  std::vector<Duration> by_api_;
};

/// How much longer the GPU idles for that. An untraced host would be ahead by the cost of its calls since it
/// last waited, and each gap in which the GPU waits for a launch uses some of that lead up.
class RecordingDelays {
 public:
  RecordingDelays(const Trace& trace, const RecordingCost& cost) : trace_(trace), cost_(cost) {}

  /// The stretch before an operation that an untraced run would not have. `gap` ends as it starts. O(1) near
  /// earlier positions.
  Interval before(const Submissions& work, std::span<const ThreadId> threads, std::uint32_t position,
                  Interval gap);

 private:
  /// Each starts from no lead, some way earlier, so that a delay does not depend on who asks.
  struct Block {
    const Submissions* work = nullptr;
    std::uint32_t first = 0;
    std::vector<Duration> delays;
  };

  void fill(Block& block, std::span<const ThreadId> threads) const;

  const Trace& trace_;
  const RecordingCost& cost_;
  std::array<Block, 16> cached_;
};

}  // namespace truelap::work
