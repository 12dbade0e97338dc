#pragma once

#include <mutex>

#include "core/model/packed_list.h"
#include "core/model/trace.h"

namespace truelap::work {

/// When some devices were at work. It is found when first asked for: some teams are only tried.
class DevicesBusy {
 public:
  DevicesBusy(const Trace& trace, std::vector<bool> devices) : trace_(trace), devices_(std::move(devices)) {}

  /// Each question costs O(log of the operations between it and the last).
  class Reader {
   public:
    explicit Reader(const DevicesBusy& busy);

    const DevicesBusy& source() const { return *busy_; }
    Duration within(Interval interval) {
      const Duration before = until(interval.start);
      return until(interval.end) - before;
    }
    /// The busy stretches that overlap `interval`, whole.
    std::vector<Interval> touching(Interval interval);

   private:
    Duration until(Time time);

    const DevicesBusy* busy_;
    std::size_t next_ = 0;  ///< The first stretch that starts at or after the time last asked about.
    // What holds for any time up to that stretch.
    Interval known_;
    Time busy_until_{};
    Duration busy_by_then_{};
  };

 private:
  using Times = PackedList<std::int64_t, PackedInts::Trend::rising>;

  void find() const;
  Interval stretch(std::size_t at) const {
    return {time_at(starts_[at]), time_at(starts_[at] + before_[at + 1] - before_[at])};
  }

  const Trace& trace_;
  std::vector<bool> devices_;
  mutable std::once_flag found_;
  mutable Times starts_;
  mutable Times before_;  ///< The length of all earlier stretches, and last of them all.
};

}  // namespace truelap::work
