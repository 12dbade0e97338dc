// Where the GPU's working time goes.
#pragma once

#include "core/analysis/blame/citation.h"

namespace truelap::blame {

/// Of a line, a kernel or a kind of copy. Its figures are for one step.
struct Usage {
  Citation line;
  std::string name;  ///< Demangled and whole.
  HostMemory memory = HostMemory::unknown;
  Duration time{};
  double count = 0;
  double bytes = 0;
};

/// Largest first.
struct Usages {
  std::vector<Usage> lines;
  std::vector<Usage> kernels;  ///< Each with the line that launches most of it.
  std::vector<Usage> copies;
};

/// The mean over some windows.
Usages usages_of(const spans::Spans& spans, const HostTime& host, const work::Submissions& work,
                 std::span<const Interval> windows);

}  // namespace truelap::blame
