#pragma once

#include <span>
#include <vector>

#include "core/analysis/work/submissions.h"

namespace truelap::work {

/// What recording adds to each call, and how much longer the GPU idles for it.
class RecordingCost {
 public:
  explicit RecordingCost(const Trace& trace);

  /// False for imports, and for captures from before the recorder timed itself.
  bool is_known() const { return !by_api_.empty(); }
  Duration of(ApiId api) const { return by_api_[api]; }

  /// The stretch before an operation that an untraced run would not have, if the GPU was idle in it: the cost
  /// of the calls that led up to the operation, less what earlier gaps took. It is exact from `wanted_from`
  /// on.
  Interval delay_of(const Submissions& work, std::uint32_t position, std::span<const ThreadId> threads,
                    Time wanted_from) const;

 private:
  const Trace& trace_;
  std::vector<Duration> by_api_;
};

}  // namespace truelap::work
