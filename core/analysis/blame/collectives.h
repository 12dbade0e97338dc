#pragma once

#include "core/analysis/blame/citation.h"

namespace truelap::blame {

/// One rank's part in the collectives of one line. Times are medians.
struct Collective {
  ProcessId process = 0;
  Citation line;
  std::size_t count = 0;
  Duration length{};
  Duration waiting{};       ///< For the last rank to arrive. The rest is communicating.
  ProcessId late = no_id;   ///< Which that mostly was, if it was another.
  Citation late_from;       ///< What that rank was doing meanwhile.
  bool is_held_up = false;  ///< Most of it is waiting, by more than can be put down to sampling.
};

/// From NCCL's kernels, or else from the samples inside torch.distributed. None with one process. Longest
/// first.
std::vector<Collective> collectives_of(const spans::Spans& spans, const std::vector<HostTime>& hosts);

}  // namespace truelap::blame
