#include "core/index/sample_lanes.h"

namespace truelap::index {
namespace {

/// The user's outermost frames, and under them the library function that they call.
constexpr std::size_t most_user_levels = 3;
/// A sample stands for the time until the next, unless that is so late that the thread was not being sampled.
constexpr Duration sample_period = 1ms;
constexpr int most_periods = 10;

std::vector<FrameId> frames_shown(const spans::Sites& sites, SiteId site) {
  std::vector<FrameId> levels;
  for (const FrameId frame : sites.user_frames(site)) levels.push_back(sites.line_of(frame));
  if (levels.size() > most_user_levels) levels.erase(levels.begin() + most_user_levels - 1, levels.end() - 1);
  if (const std::span<const FrameId> inner = sites.library_frames(site); !inner.empty() && !levels.empty())
    levels.push_back(sites.line_of(inner.back()));
  return levels;
}

}  // namespace

SampleOutline::SampleOutline(const Analysis& analysis, std::size_t most)
    : trace_(analysis.trace),
      most_(most),
      stride_(trace_->samples.size() / most + 1),
      by_site_(trace_->threads.size()) {
  std::vector<std::size_t> to_skip(trace_->threads.size());
  trace_->samples.scan<&Sample::time, &Sample::thread, &Sample::site>([&](std::uint32_t,
                                                                          const Sample& sample) {
    const auto [found, is_new] = by_site_[sample.thread].try_emplace(sample.site);
    if (is_new) {
      const std::vector<FrameId> frames = frames_shown(*analysis.spans().sites, sample.site);
      found->second = {static_cast<std::uint32_t>(levels_.size()), static_cast<std::uint32_t>(frames.size())};
      for (const FrameId frame : frames) levels_.push_back({sample.thread, frame, sample.site});
    }
    if (to_skip[sample.thread]-- > 0) return;
    to_skip[sample.thread] = stride_ - 1;
    kept_.push_back({sample.time, sample.thread, found->second});
  });
}

std::optional<Interval> SampleOutline::lacking(const SampleLanes& shown, Interval view) const {
  if (stride_ == 1 || (shown.exact.start <= view.start && view.end <= shown.exact.end)) return std::nullopt;
  const auto place = [this](Time time) -> std::size_t {
    return std::ranges::lower_bound(kept_, time, {}, &Kept::time) - kept_.begin();
  };
  // As much again to each side, so that a pan or a zoom seldom leaves it.
  const std::size_t first = place(view.start), end = place(view.end), third = most_ / stride_ / 3 + 1;
  if (end - first > third) return std::nullopt;
  return Interval{first > third ? kept_[first - third].time : Time::min(),
                  end + third < kept_.size() ? kept_[end + third].time : Time::max()};
}

/// A frame's bar goes on for as long as it and those round it stay the same.
std::shared_ptr<const SampleLanes> SampleOutline::lanes(Interval exact) const {
  auto made = std::make_shared<SampleLanes>();
  made->exact = exact;
  std::vector<std::vector<std::uint32_t>> open(trace_->threads.size());
  const auto add = [&](const Kept& sample, Duration period) {
    std::vector<std::uint32_t>& bars = open[sample.thread];
    if (!bars.empty() && sample.time - made->ends[bars.front()] > most_periods * period) bars.clear();
    for (const std::uint32_t bar : bars) made->ends[bar] = sample.time;
    std::uint32_t same = 0;
    while (same < std::min<std::size_t>(bars.size(), sample.levels.count) &&
           levels_[made->levels[bars[same]]].frame == levels_[sample.levels.first + same].frame)
      ++same;
    for (bars.resize(same); same < sample.levels.count; ++same) {
      bars.push_back(made->starts.size());
      made->starts.push_back(sample.time);
      made->ends.emplace_back();
      made->levels.push_back(sample.levels.first + same);
    }
    for (const std::uint32_t bar : bars) made->ends[bar] = sample.time + period;
  };
  const auto add_kept = [&](Interval part) {
    for (const Kept& sample : kept_) {
      if (part.start <= sample.time && sample.time < part.end)
        add(sample, sample_period * static_cast<std::int64_t>(stride_));
    }
  };
  add_kept({Time::min(), exact.start});
  const Samples& all = trace_->samples;
  for (std::uint32_t row = all.first_from(exact.start), end = all.first_from(exact.end); row < end; ++row) {
    const Sample sample = all[row];
    add({sample.time, sample.thread, by_site_[sample.thread].at(sample.site)}, sample_period);
  }
  add_kept({exact.end, Time::max()});

  made->stacks.assign(trace_->threads.size(), Stack({made->starts, made->ends, made->levels}));
  for (std::uint32_t bar = 0; bar < made->levels.size(); ++bar)
    made->stacks[levels_[made->levels[bar]].thread].append(bar, Mark::sample);
  for (Stack& stack : made->stacks) stack.finish();
  return made;
}

}  // namespace truelap::index
