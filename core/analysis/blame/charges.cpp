#include "core/analysis/blame/charges.h"

#include <cmath>

namespace truelap::blame {
namespace {

class Charger {
 public:
  Charger(Charges& charges, const spans::Spans& spans, const HostTime& host, const work::Team& team,
          std::span<const Interval> windows, Time lead_in)
      : charges_(charges),
        trace_(spans.trace()),
        sites_(*spans.sites),
        host_(host),
        work_(*team.submissions),
        extent_{lead_in, windows.back().end},
        gpu_(gpu_time_of(*spans.index, team, extent_)) {
    for (const Interval window : windows) {
      windows_.add(window);
      charges_.length += window.length();
      charges_.busy += gpu_.busy.within(window);
      charges_.queued += gpu_.queued.within(window);
    }
  }

  void charge() && {
    const CallId first = work::first_call_from(trace_, extent_.start);
    CallId end = work::first_call_from(trace_, extent_.end);
    while (end < trace_.calls.size() && std::ranges::count(host_.threads(), trace_.calls[end++].thread) == 0)
      continue;
    host_.walk(first - (first > 0), end, [this](const Piece& piece) { add(piece); });
  }

 private:
  Duration counted(const work::Coverage& coverage, Interval interval) const {
    Duration total{};
    for (const Interval window : windows_.touching(interval))
      total += coverage.within(interval.clipped(window));
    return total;
  }

  void add(const Piece& piece) {
    const Duration all = gpu_.starved.within(piece.interval);
    Duration idle = counted(gpu_.starved, piece.interval);
    const Duration recording = std::min(idle, counted(gpu_.tracer, piece.interval));
    charges_.tracer += recording;
    idle -= recording;
    if (piece.cause == Cause::launches) {
      const Duration of_wait = std::min(idle, lead_);
      if (of_wait > 0ns) add_idle(last_wait_, of_wait, piece.interval);
      idle -= of_wait;
    }
    lead_ -= std::min(lead_, all);
    if (piece.call != no_id) idle += note_call(piece);
    if (idle > 0ns) add_idle(piece, idle, piece.interval);
  }

  /// Returns the time for which it held the GPU up with a pageable copy.
  Duration note_call(const Piece& piece) {
    const Piece before = std::exchange(last_call_, piece);
    const Duration blocked = gpu_.busy.within(piece.interval);
    if (piece.cause != Cause::launches && blocked > 0ns && !queries(trace_.kind_of_call(piece.call))) {
      lead_ += blocked;
      last_wait_ = piece;
    }
    if (windows_.touching({piece.interval.start, piece.interval.start + 1ns}).empty()) return 0ns;
    Tally& tally = charges_.tallies[culprit_of(piece)];
    ++tally.calls[trace_.kind_of_call(piece.call)];
    const bool follows_copy = before.call != no_id && before.place == piece.place &&
                              trace_.kind_of_call(before.call) == ApiKind::copy;
    tally.fetches += follows_copy && piece.cause == Cause::wait;
    if (piece.cause != Cause::pageable_copy) return 0ns;
    const Operation copy = work_[work_.of_calls(piece.call, piece.call + 1).first];
    tally.bytes += trace_.works[copy.work].bytes;
    const Duration alone = counted(gpu_.busy, copy.interval()) - counted(gpu_.kernels, copy.interval());
    charges_.busy -= alone;
    return alone;
  }

  void add_idle(const Piece& piece, Duration idle, Interval during) {
    if (charges_.observe) {
      const std::span<const Interval> starved = gpu_.starved.touching(during);
      const bool is_in_a_copy = starved.empty() || piece.cause == Cause::pageable_copy;
      charges_.observe(
          piece, is_in_a_copy ? during : during.clipped({starved.front().start, starved.back().end}), idle);
    }
    Tally& tally = charges_.tallies[culprit_of(piece)];
    tally.idle += idle;
    tally.by_cause[piece.cause] += idle;
    if (piece.sample == no_id) {
      tally.by_line[piece.place.line] += idle;
      return;
    }
    const Sample sample = trace_.samples[piece.sample];
    if (piece.place.line != no_id)
      tally.by_line[sites_.line_of(sites_.user_frames(sample.site).back())] += idle;
    const std::span<const FrameId> inner = sites_.library_frames(sample.site);
    const auto says_something = [this](FrameId id) {
      const std::string& name = trace_.frames[id].function;
      return !name.starts_with('_') && !name.starts_with("decorate") && !name.starts_with("wrap") &&
             name != "inner";
    };
    if (const auto entry = std::find_if(inner.rbegin(), inner.rend(), says_something); entry != inner.rend())
      tally.by_library[sites_.line_of(*entry)] += idle;
    if (!inner.empty()) tally.by_innermost[sites_.line_of(inner.front())] += idle;
    const std::uint32_t at = host_.samples().place_of(piece.sample);
    if (at == 0 || trace_.info.kind == RunKind::imported) return;
    tally.cpu_ns += static_cast<double>(ns(sample.cpu));
    tally.sampled_ns += static_cast<double>(ns(sample.time - trace_.samples[host_.samples()[at - 1]].time));
  }

  Charges& charges_;
  const Trace& trace_;
  const spans::Sites& sites_;
  const HostTime& host_;
  const work::Submissions& work_;
  Interval extent_;
  GpuTime gpu_;
  work::Coverage windows_;
  Duration lead_{};  ///< How much further ahead the host would be, had it not waited.
  Piece last_wait_;
  Piece last_call_;
};

}  // namespace

Culprit culprit_of(const Piece& piece) {
  return piece.cause == Cause::launches || piece.cause == Cause::gc || piece.cause == Cause::allocation
             ? Culprit{piece.cause}
             : Culprit{Cause::host, piece.place};
}

void scale(Charges& charges, double factor) {
  const auto times = [factor]<class Sum>(Sum& sum) {
    if constexpr (std::is_same_v<Sum, Duration>) {
      sum = std::chrono::round<Duration>(factor * sum);
    } else {
      sum = static_cast<Sum>(std::round(factor * static_cast<double>(sum)));
    }
  };
  const auto each = [&times](auto&... sums) { (times(sums), ...); };
  const auto each_in = [&times](auto&... maps) {
    (std::ranges::for_each(maps, [&times](auto& entry) { times(entry.second); }), ...);
  };
  each(charges.length, charges.busy, charges.queued, charges.tracer);
  for (auto& [culprit, tally] : charges.tallies) {
    each(tally.idle, tally.fetches, tally.bytes, tally.cpu_ns, tally.sampled_ns);
    each_in(tally.by_cause, tally.by_line, tally.by_library, tally.by_innermost, tally.calls);
  }
}

void add_charges(Charges& charges, const spans::Spans& spans, const HostTime& host, const work::Team& team,
                 std::span<const Interval> windows, Time lead_in) {
  if (!windows.empty()) Charger(charges, spans, host, team, windows, lead_in).charge();
}

}  // namespace truelap::blame
