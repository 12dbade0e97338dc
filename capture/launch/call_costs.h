#pragma once

#include <map>
#include <vector>

#include "core/model/trace.h"
#include "core/records/records.h"

namespace truelap::launch {

/// Turns the calls that the recorder timed into one row for each function. Its memory does not grow with
/// them.
class CallCosts {
 public:
  void add(ApiId api, const records::Cost& cost);
  void finish(Trace& draft) &&;

 private:
  /// By the power of two of the value, so that stalls can be left out afterwards.
  struct Spread {
    std::array<std::uint64_t, 33> counts{}, sums{};

    void add(std::uint32_t value);
    Duration usual_mean() const;
  };
  struct Timed {
    std::uint64_t calls = 0;
    Spread before, after;
  };

  std::map<ApiId, Timed> timed_;
};

}  // namespace truelap::launch
