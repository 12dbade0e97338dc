#include "core/analysis/work/devices_busy.h"

namespace truelap::work {

void DevicesBusy::find() const {
  Interval open{Time::min(), Time::min()};
  Duration length{};
  before_.push_back(0);
  const auto close = [&] {
    if (open.empty()) return;
    starts_.push_back(ns(open.start));
    before_.push_back(ns(length += open.length()));
  };
  trace_.operations.scan<&Operation::start, &Operation::end, &Operation::stream>(
      [&](OperationId, const Operation& one) {
        if (!devices_[trace_.streams[one.stream].device]) return;
        if (one.start > open.end) {
          close();
          open = one.interval();
        }
        open.end = std::max(open.end, one.end);
      });
  close();
}

DevicesBusy::Reader::Reader(const DevicesBusy& busy) : busy_(&busy) {
  std::call_once(busy.found_, [&busy] { busy.find(); });
}

Duration DevicesBusy::Reader::until(Time time) {
  if (time <= known_.start || time > known_.end) {
    next_ = busy_->starts_.place_of(ns(time), next_);
    const Interval last = next_ == 0 ? Interval{Time::min(), Time::min()} : busy_->stretch(next_ - 1);
    known_ = {last.start, next_ == busy_->starts_.size() ? Time::max() : time_at(busy_->starts_[next_])};
    busy_until_ = last.end;
    busy_by_then_ = Duration(busy_->before_[next_]);
  }
  return busy_by_then_ - (std::max(busy_until_, time) - time);
}

std::vector<Interval> DevicesBusy::Reader::touching(Interval interval) {
  until(interval.start);
  std::vector<Interval> all;
  for (std::size_t at = next_ - (busy_until_ > interval.start);
       at < busy_->starts_.size() && busy_->stretch(at).start < interval.end; ++at)
    all.push_back(busy_->stretch(at));
  return all;
}

}  // namespace truelap::work
