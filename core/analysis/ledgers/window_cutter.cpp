#include "core/analysis/ledgers/window_cutter.h"
#include "core/model/parallel.h"

namespace truelap::ledgers {
namespace {

/// The operations between checkpoints. The least keeps them to 3 bytes an operation, and the most bounds what
/// one cut gathers.
constexpr std::uint32_t least_spacing = 32, most_spacing = 1 << 16;
/// A shorter window is cut whole, which is no slower than finding its checkpoints.
constexpr std::uint32_t least_for_checkpoints = 4 * least_spacing;

}  // namespace

void WindowCutter::choose(const Window& window) {
  books_ = window.books;
  submitted_ = books_->team->submissions.get();
  own_ = submitted_->of_calls(window.first_call, window.end_call);
  window_ = window.interval;
  waking_ = window.waking;
  stop_ = {{window_.end, window_.end}, Term::wait, window.stop_record};
  if (window.is_in_graph) {
    // Own work is the nodes between its ends.
    const auto middle = [this](std::uint32_t position) {
      const Interval interval = (*submitted_)[position].interval();
      return interval.start + interval.length() / 2;
    };
    while (own_.first < own_.end && middle(own_.first) < window_.start) ++own_.first;
    while (own_.first < own_.end && middle(own_.end - 1) > window_.end) --own_.end;
  }
  own_work_ = submitted_->totals(own_);
}

Ledger WindowCutter::ledger() {
  sums_ = {};
  if (own_.end - own_.first >= least_for_checkpoints && !books_->windows.empty()) {
    const work::Submissions& all = *submitted_;
    std::uint32_t base = end_of_lasting_backlog();
    const std::vector<Checkpoint>* after_backlog = checkpoints(base);
    if (after_backlog == nullptr) base = 0;
    const std::vector<Checkpoint>& points = after_backlog ? *after_backlog : *checkpoints(0);
    const Time from = std::max(window_.start, all.totals({base, own_.first}).extent.end);
    const Time to = std::min(window_.end, all.totals({own_.end, all.size()}).extent.start);
    const auto first =
        std::partition_point(points.begin(), points.end(), [&](auto& p) { return p.time <= from; });
    const auto end = std::partition_point(first, points.end(), [&](auto& p) { return p.time < to; });
    if (first != end) {
      const Checkpoint& last = *std::prev(end);
      for (const TermInfo& info : all_terms)
        sums_[info.term] = last.before[info.term] - first->before[info.term];
      sums_.queued_gaps = last.before.queued_gaps - first->before.queued_gaps;
      cut({window_.start, first->time});
      cut({last.time, window_.end});
      return sums_;
    }
  }
  cut_whole();
  return sums_;
}

void WindowCutter::cut_whole() {
  Time from = window_.start;
  for (std::size_t position = std::size_t{own_.first} + most_spacing; position < own_.end;
       position += most_spacing) {
    if (const Time time = (*submitted_)[position].start; from < time && time < window_.end)
      cut({std::exchange(from, time), time});
  }
  cut({from, window_.end});
}

std::uint32_t WindowCutter::end_of_lasting_backlog() const {
  const Time soon = (*submitted_)[own_.first + least_for_checkpoints - 1].start;
  std::uint32_t end = 0;
  submitted_->find(
      {0, own_.first}, [&](Interval extent) { return extent.end > soon; },
      [&](std::uint32_t position) { end = position + 1; });
  return end;
}

const std::vector<Checkpoint>* WindowCutter::checkpoints(std::uint32_t base) const {
  std::unique_lock lock(books_->checkpoints_mutex);
  Checkpoints& cached = books_->checkpoints[base];
  cached.asked_for += own_.end - own_.first;
  if (base > 0 && cached.asked_for <= submitted_->size()) return nullptr;
  lock.unlock();
  std::call_once(cached.made, [&] { cached.points = make_checkpoints(base); });
  return &cached.points;
}

/// About as many as there are windows: evenly spread, and just inside the ends of each.
std::vector<Time> WindowCutter::checkpoint_times(std::uint32_t base) const {
  const work::Submissions& all = *submitted_;
  const std::size_t spacing =
      std::clamp<std::size_t>(all.size() / books_->windows.size(), least_spacing, most_spacing);
  std::vector<Time> times;
  for (std::size_t position = base; position < all.size(); position += spacing)
    times.push_back(all[position].start);
  for (const auto& [first, end] : books_->windows) {
    if (spacing == least_spacing) break;
    const work::Positions own = all.of_calls(first, end);
    if (own.first < base || own.end - own.first < least_for_checkpoints) continue;
    times.insert(times.end(), {all[own.first + 1].start, all[own.end - 1].start});
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

std::vector<Checkpoint> WindowCutter::make_checkpoints(std::uint32_t base) const {
  const std::vector<Time> times = checkpoint_times(base);
  std::vector<Checkpoint> points(times.size());
  constexpr std::size_t batch = 256;
  in_parallel((times.size() + batch - 1) / batch, {}, [&](std::size_t task, const Progress&) {
    WindowCutter whole(index_);
    whole.books_ = books_;
    whole.submitted_ = submitted_;
    whole.own_ = {base, submitted_->size()};
    whole.own_work_ = submitted_->totals(whole.own_);
    for (std::size_t at = task * batch; at < std::min(times.size(), (task + 1) * batch); ++at) {
      whole.cut({times[at - (at > 0)], times[at]});
      points[at] = {times[at], std::exchange(whole.sums_, {})};
    }
  });
  for (std::size_t at = 1; at < points.size(); ++at) {
    for (const TermInfo& info : all_terms) points[at].before[info.term] += points[at - 1].before[info.term];
    points[at].before.queued_gaps += points[at - 1].before.queued_gaps;
  }
  return points;
}

std::vector<Segment> WindowCutter::segments(Interval part) {
  std::vector<Segment> result;
  segments_ = &result;
  cut(part.clipped(window_));
  segments_ = nullptr;
  return result;
}

const work::Coverage& WindowCutter::missed(Interval part) {
  loose_.clear();
  const bool is_inside = window_.start <= own_work_.extent.start && own_work_.extent.end <= window_.end;
  submitted_->find(
      is_inside ? work::Positions{} : own_,
      [&](Interval extent) {
        return (extent.start < window_.start || extent.end > window_.end) && extent.overlaps(part);
      },
      [&](std::uint32_t position) {
        const Interval interval = (*submitted_)[position].interval();
        for (const Interval side :
             {Interval{earliest_time, window_.start}, Interval{window_.end, latest_time}}) {
          if (interval.overlaps(side)) loose_.push_back(interval.clipped(side));
        }
      });
  coverage_.assign(loose_);
  return coverage_;
}

inline WindowCutter::Item WindowCutter::own_item(std::uint32_t position, const Operation& operation) const {
  return {operation.interval(), submitted_->is_kernel(operation) ? Term::kernels : Term::copies,
          operation.call, position};
}

void WindowCutter::gather(Interval part) {
  const work::Submissions& all = *submitted_;
  // A backlog also takes the launch gap before each of its operations.
  const Duration gap = index_.calibration().launch_cap;
  items_.clear();
  loose_.clear();
  all.find(
      operations_, {0, all.size()},
      [&](Interval extent) { return extent.end >= part.start && extent.start - gap < part.end; },
      [&](std::uint32_t position, const Operation& operation) {
        const Interval interval = operation.interval();
        const bool is_backlog = position < own_.first;
        if (!is_backlog && interval.start >= part.end) return;
        if (!is_backlog && position >= own_.end) return loose_.push_back(interval);
        // Written in place: a copy would wait for its members to be stored.
        items_.emplace_back() = is_backlog ? Item{{interval.start - gap, interval.end}, Term::backlog}
                                           : own_item(position, operation);
      });
  const auto sooner = [](const Item& a, const Item& b) { return a.interval.start < b.interval.start; };
  if (!std::is_sorted(items_.begin(), items_.end(), sooner))
    std::stable_sort(items_.begin(), items_.end(), sooner);
  coverage_.assign(loose_);
  if (const work::DevicesBusy* busy = books_->team->devices_busy.get(); busy == nullptr) {
    others_.reset();
  } else if (!others_ || &others_->source() != busy) {
    others_.emplace(*busy);
  }
  go_to_activity(books_->activity->first_reaching(part.start));
}

void WindowCutter::cut(Interval part) {
  if (part.empty()) return;
  gather(part);
  constexpr std::array busy_terms{Term::kernels, Term::copies, Term::backlog};
  std::array<Time, busy_terms.size()> busy_until{part.start, part.start, part.start};
  Time now = part.start;
  std::size_t next_own = 0;
  for (std::size_t index = 0; index <= items_.size(); ++index) {
    const Time until = index < items_.size() ? items_[index].interval.start : part.end;
    for (std::size_t rank = 0; rank < busy_terms.size(); ++rank) {
      const Time end = std::min(busy_until[rank], until);
      if (now < end) take({std::exchange(now, end), end}, busy_terms[rank]);
    }
    if (now < until) {
      next_own = std::max(next_own, index);
      while (next_own < items_.size() && items_[next_own].term == Term::backlog) ++next_own;
      if (next_own < items_.size()) {
        cut_idle({now, until}, items_[next_own]);
      } else {
        const std::uint32_t position =
            until > own_work_.extent.end ? no_id : submitted_->next_to_start(own_, until);
        cut_idle({now, until}, position == no_id ? stop_ : own_item(position, (*submitted_)[position]));
      }
      now = until;
    }
    if (index < items_.size()) {
      Time& end = busy_until[static_cast<std::size_t>(items_[index].term)];
      end = std::max(end, items_[index].interval.end);
    }
  }
}

void WindowCutter::cut_idle(Interval gap, const Item& next) {
  const Interval call = next.call == no_id ? next.interval : calls_[next.call].interval();
  const bool is_stop = next.term == Term::wait;
  delay_ = is_stop ? Interval{}
                   : delays_.before(*submitted_, books_->team->threads, next.position,
                                    {gap.start, next.interval.start});
  if (is_stop && waking_ > 0ns) {
    cut_by_activity(gap.clipped({gap.start, window_.end - waking_}), Term::host);
    return take_idle(gap.clipped({window_.end - waking_, window_.end}), Term::wait);
  }
  const Term pending = is_stop ? Term::wait : Term::launch;
  const Duration cap = is_stop ? index_.calibration().wait_cap : index_.calibration().launch_cap;
  const Time due = std::max(call.end, next.interval.start - cap);
  // Once the call has returned, nothing that the host does can be why the GPU is idle.
  cut_by_activity(gap.clipped({gap.start, call.start}), Term::host);
  cut_by_activity(gap.clipped(call), pending);
  take_idle(gap.clipped({call.end, due}), Term::unexplained);
  const Duration launching = sums_[Term::launch];
  take_idle(gap.clipped({due, gap.end}), pending);
  // No launch takes this long to reach the GPU, so the operation was waiting behind the one before.
  if (next.interval.start - call.end > cap && next.interval.start - gap.start < cap)
    sums_.queued_gaps += sums_[Term::launch] - launching;
}

void WindowCutter::go_to_activity(std::size_t at) {
  next_activity_ = at;
  activity_ = at < books_->activity->size() ? (*books_->activity)[at] : Segment{{Time::max(), Time::max()}};
}

void WindowCutter::cut_by_activity(Interval part, Term otherwise) {
  if (part.empty()) return;
  Time now = part.start;
  for (; activity_.interval.start < part.end; go_to_activity(next_activity_ + 1)) {
    const Interval active = activity_.interval.clipped(part);
    if (!active.empty() && (otherwise == Term::host || activity_.term < Term::host)) {
      take_idle({now, active.start}, otherwise);
      take_idle(active, activity_.term);
      now = active.end;
    }
    if (activity_.interval.end > part.end) break;
  }
  take_idle({now, part.end}, otherwise);
}

void WindowCutter::take_beside_delay(Interval part, Term term) {
  const Interval delayed = part.clipped(delay_);
  take_unless_foreign({part.start, delayed.start}, term);
  take_unless_foreign(delayed, Term::tracer);
  take_unless_foreign({delayed.end, part.end}, term);
}

void WindowCutter::take_beside_foreign(Interval part, Term term) {
  if (part.empty()) return;
  if (segments_ == nullptr) {
    const Duration foreign = others_ ? others_->within(part) : coverage_.within(part);
    sums_[Term::foreign] += foreign;
    sums_[term] += part.length() - foreign;
    return;
  }
  const std::vector<Interval> of_others = others_ ? others_->touching(part) : std::vector<Interval>();
  for (const Interval whole : others_ ? std::span(of_others) : coverage_.touching(part)) {
    const Interval busy = whole.clipped(part);
    take({part.start, busy.start}, term);
    take(busy, Term::foreign);
    part.start = busy.end;
  }
  take(part, term);
}

void WindowCutter::add_segment(Interval part, Term term) {
  if (part.empty()) return;
  if (!segments_->empty() && segments_->back().term == term) {
    segments_->back().interval.end = part.end;
  } else {
    segments_->push_back({part, term});
  }
}

}  // namespace truelap::ledgers
