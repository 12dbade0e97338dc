#pragma once

#include "core/model/rows.h"

namespace truelap::launch {

/// Finds a call by the number that CUPTI gave it and its operations. It takes a few bits a call.
class Correlations {
 public:
  Correlations() { rows_.pack_as_it_grows(); }

  void add(std::uint32_t correlation, CallId call) {
    rows_.push_back({time_at(correlation), time_at(correlation), call});
  }
  /// Call once, after the last `add`.
  void finish();
  /// no_id if there is none. O(1) if asked in order.
  CallId call_of(std::uint32_t correlation);

 private:
  /// The number stands as a time, which is what a table in pages is sorted and searched by.
  struct Row {
    Time start{};
    Time end{};
    CallId call = 0;

    Interval interval() const { return {start, end}; }
  };

  PagedTable<Row, &Row::start, &Row::end, &Row::call> rows_;
  std::uint32_t next_ = 0;
};

}  // namespace truelap::launch
