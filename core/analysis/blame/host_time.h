// What the host was doing at each instant, in the user's lines.
#pragma once

#include <functional>
#include <map>

#include "core/analysis/spans/spans.h"

namespace truelap::blame {

enum class Cause : std::uint8_t {
  launches,       ///< Getting from one CUDA call to the next.
  host,           ///< The thread was running other code.
  blocked,        ///< It was waiting for something other than the GPU.
  loader,         ///< Either, inside PyTorch's DataLoader.
  collective,     ///< Either, inside torch.distributed.
  gc,             ///< Python's garbage collector ran.
  wait,           ///< It waited for the GPU.
  pageable_copy,  ///< It staged a large copy.
  allocation,
  setup,
};
std::string_view name_of(Cause cause);

/// A line of the user's. With `after`, the native code between two of them.
struct Place {
  FrameId line = no_id;
  FrameId after = no_id;
  auto operator<=>(const Place&) const = default;
};

/// A stretch of the host's time with one cause.
struct Piece {
  Interval interval;
  Cause cause = Cause::launches;
  Place place;
  CallId call = no_id;           ///< If it is a CUDA call.
  std::uint32_t sample = no_id;  ///< If one stands for it.
  SiteId site = no_id;           ///< The stack that it ran under, or that of the call that ends it.
};

/// Cuts the time of one process's submitting threads into pieces. They count as one thread, since a
/// framework's helpers take turns with the thread that they serve.
class HostTime {
 public:
  /// In a long run, it learns what usually fills each gap from the stretch at `near`.
  HostTime(const spans::Spans& spans, ProcessId process, Time near = earliest_time);

  /// In order of id; none if the process submitted nothing.
  const std::vector<ThreadId>& threads() const { return threads_; }
  /// The samples of the thread that drives the others, in order.
  const IdList& samples() const;
  /// The user's line behind a call. A framework's thread is led back to where the driving thread waits for
  /// it.
  FrameId line_of(CallId call) const;
  /// The stack that that line is on.
  SiteId site_of(CallId call) const;

  /// Visits, in order and without overlap, the calls in [first, end) and the time before each.
  void walk(CallId first, CallId end, const std::function<void(const Piece&)>& visit) const;
  /// The place, other than launching, that takes most of an interval, or the start of a long one.
  std::optional<Piece> main_piece(Interval interval) const;

 private:
  using Bracket = std::pair<SiteId, SiteId>;

  bool is_ours(CallId call) const { return is_member_[trace_.calls[call].thread]; }
  IdList::Part samples_in(Interval interval) const;
  CallId previous_call(CallId call) const;
  /// Of those that submit, wait or record. O(log n) a thread.
  CallId last_listed_call(std::span<const ThreadId> threads, CallId before) const;
  SiteId last_site_of_driver(CallId call) const;
  Bracket bracket_of(CallId before, CallId after) const;
  void learn_from_samples(Time near);
  Piece piece_of_call(CallId id, Interval interval) const;
  Piece piece_of_sample(std::uint32_t sample, Bracket bracket, Interval interval) const;
  void walk_gap(CallId before, CallId after, Interval gap,
                const std::function<void(const Piece&)>& visit) const;

  const Trace& trace_;
  const spans::Sites& sites_;
  const work::RunIndex& index_;
  std::vector<ThreadId> threads_;
  std::vector<bool> is_member_;
  ThreadId driver_ = no_id;
  /// For gaps that are too short to have a sample of their own, and for the calls of helpers.
  std::map<Bracket, std::uint32_t> usual_sample_;
  std::map<SiteId, SiteId> waits_for_helper_at_;
};

/// By process.
std::vector<HostTime> host_times(const spans::Spans& spans, Time near = earliest_time);

}  // namespace truelap::blame
