#include "core/analysis/blame/replay.h"

#include <unordered_map>

namespace truelap::blame {
namespace {

/// An idle GPU starts an operation this soon after its call returns, and a busy one this soon after the last.
constexpr Duration launch_latency = 4us, queue_gap = 1500ns;
/// A launch that takes longer was held up by a full queue, which the replay does not have.
constexpr Duration longest_launch = 100us;

/// When each stream and event will be done.
class Queues {
 public:
  Queues(const Trace& trace, Time start)
      : trace_(trace), free_(trace.streams.size(), start), all_(start), legacy_(start), ordered_(start) {}

  Time all() const { return all_; }
  Time of_stream(StreamId stream) const {
    if (stream == no_id) return all_;
    const StreamKind kind = trace_.streams[stream].kind;
    return std::max(free_[stream], kind == StreamKind::legacy ? ordered_
                                   : is_ordered(kind)         ? legacy_
                                                              : earliest_time);
  }
  Time of_event(EventId event) const {
    const auto found = events_.find(event);
    return found == events_.end() ? earliest_time : found->second;
  }
  /// What a call that blocks is waiting for.
  Time awaited_by(const Call& call, ApiKind kind) const {
    if (kind == ApiKind::event_wait || kind == ApiKind::event_query) return of_event(call.event);
    return kind == ApiKind::device_wait || kind == ApiKind::free ? all_ : of_stream(call.stream);
  }

  void hold(StreamId stream, Time until) {
    if (stream == no_id) return;
    free_[stream] = std::max(free_[stream], until);
    all_ = std::max(all_, until);
    if (is_ordered(trace_.streams[stream].kind)) ordered_ = std::max(ordered_, until);
    if (trace_.streams[stream].kind == StreamKind::legacy) legacy_ = std::max(legacy_, until);
  }
  void follow_events(const Call& call, ApiKind kind) {
    if (kind == ApiKind::event_record) events_[call.event] = of_stream(call.stream);
    if (kind == ApiKind::stream_wait_event) hold(call.stream, of_event(call.event));
  }

 private:
  static bool is_ordered(StreamKind kind) {
    return kind != StreamKind::non_blocking && kind != StreamKind::unknown;
  }

  const Trace& trace_;
  std::vector<Time> free_;
  std::unordered_map<EventId, Time> events_;
  Time all_, legacy_, ordered_;
};

class Replay {
 public:
  Replay(const Trace& trace, const work::Submissions& work, const steps::Step& first,
         std::optional<Culprit> without)
      : trace_(trace),
        work_(work),
        without_(without),
        measured_(trace, first.interval.start),
        played_(measured_),
        now_(trace.calls[first.first_call].start) {}

  /// When the GPU has done all that has been played.
  Time done() const { return played_.all(); }

  void play(const Piece& piece) {
    const bool is_removed = culprit_of(piece) == without_;
    if (piece.call == no_id) {
      now_ += is_removed ? 0ns : piece.interval.length();
      return;
    }
    const Call call = trace_.calls[piece.call];
    const ApiKind kind = trace_.kind_of_call(piece.call);
    const Time earlier_work = measured_.awaited_by(call, kind),
               played_earlier_work = played_.awaited_by(call, kind);
    submit(piece, is_removed);
    measured_.follow_events(call, kind);
    played_.follow_events(call, kind);
    if (is_removed) return;
    if (piece.cause == Cause::launches) {
      now_ += std::min(piece.interval.length(), longest_launch);
      return;
    }
    // It blocked until the work ahead of it was done, if that is when it returned, and then took what it
    // took.
    const bool blocks = earlier_work <= call.end && call.result == 0 && kind != ApiKind::allocate &&
                        piece.cause != Cause::setup;
    if (blocks) now_ = std::max(now_, played_earlier_work);
    now_ += piece.interval.clipped({blocks ? earlier_work : earliest_time, latest_time}).length();
  }

 private:
  void submit(const Piece& piece, bool is_removed) {
    const Call call = trace_.calls[piece.call];
    const work::Positions own = work_.of_calls(piece.call, piece.call + 1);
    for (std::uint32_t at = own.first; at < own.end; ++at) {
      const Operation operation = work_[at];
      const Duration gap =
          std::clamp(operation.start - measured_.of_stream(operation.stream), 0ns, queue_gap);
      measured_.hold(operation.stream, operation.end);
      if (is_removed && piece.cause == Cause::pageable_copy) continue;
      const Duration in_call = is_removed ? 0ns : std::min(call.interval().length(), longest_launch);
      const Duration latency = std::min(operation.start - call.start, in_call + launch_latency);
      played_.hold(operation.stream, std::max(played_.of_stream(operation.stream) + gap, now_ + latency) +
                                         operation.interval().length());
    }
  }

  const Trace& trace_;
  const work::Submissions& work_;
  std::optional<Culprit> without_;
  Queues measured_, played_;
  Time now_;
};

}  // namespace

Duration replay(const spans::Spans& spans, const HostTime& host, const work::Team& team,
                std::span<const steps::Step> steps, std::optional<Culprit> without) {
  Replay replay(spans.trace(), *team.submissions, steps.front(), without);
  // The first step only gives the host the lead that it will have.
  Time start = steps.front().interval.start;
  for (const steps::Step& step : steps) {
    host.walk(step.first_call, step.end_call, [&replay](const Piece& piece) { replay.play(piece); });
    if (&step == &steps.front() && steps.size() > 1) start = replay.done();
  }
  return (replay.done() - start) / std::max<std::int64_t>(1, std::ssize(steps) - 1);
}

}  // namespace truelap::blame
