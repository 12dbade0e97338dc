#include "core/analysis/blame/host_time.h"

namespace truelap::blame {
namespace {

using work::CallList;

/// A framework gets from one call to the next in less. A longer gap is something else's.
constexpr Duration longest_dispatch = 200us;
/// The same where it must wake a thread, or goes through autograd's graph.
constexpr Duration longest_hand_over = 1ms;
/// A smaller copy costs no more from pageable memory.
constexpr std::uint64_t least_staged_bytes = 256 * 1024;
/// Bounds the search for a process's neighbouring call among those of other processes.
constexpr CallId farthest_call = 4096;

/// The key with the most votes, for each group.
template <class Group, class Key>
std::map<Group, Key> winners(const std::map<std::pair<Group, Key>, double>& votes) {
  std::map<Group, Key> best;
  std::map<Group, double> most;
  for (const auto& [key, count] : votes) {
    if (count <= most[key.first]) continue;
    most[key.first] = count;
    best[key.first] = key.second;
  }
  return best;
}

FrameId users_line(const spans::Sites& sites, SiteId site) {
  const std::span<const FrameId> frames = sites.user_frames(site);
  return frames.empty() || sites.is_library_frame(frames.back()) ? no_id : sites.line_of(frames.back());
}

std::size_t shared_lines(const spans::Sites& sites, std::span<const FrameId> frames, SiteId other) {
  const auto line = [&sites](FrameId frame) { return sites.line_of(frame); };
  return std::ranges::mismatch(frames, sites.user_frames(other), {}, line, line).in1 - frames.begin();
}

}  // namespace

std::string_view name_of(Cause cause) {
  constexpr std::array names{"launch-bound", "host", "blocked",       "loader",     "collective",
                             "gc",           "wait", "pageable-copy", "allocation", "setup"};
  return names[static_cast<std::size_t>(cause)];
}

HostTime::HostTime(const spans::Spans& spans, ProcessId process, Time near)
    : trace_(spans.trace()), sites_(*spans.sites), index_(*spans.index), is_member_(trace_.threads.size()) {
  const auto weight = [&](ThreadId thread) {
    return std::pair<bool, std::size_t>(!index_.samples_of(thread).empty(),
                                        index_.submitted_by(thread)->size());
  };
  for (ThreadId thread = 0; thread < trace_.threads.size(); ++thread) {
    if (trace_.threads[thread].process != process || weight(thread).second == 0) continue;
    threads_.push_back(thread);
    is_member_[thread] = true;
    // Autograd's thread runs Python too, in hooks, and may launch more than the one that it serves.
    const bool is_helper = trace_.threads[thread].name.find("pt_autograd") != std::string::npos;
    if (driver_ == no_id || (!is_helper && weight(thread) > weight(driver_))) driver_ = thread;
  }
  learn_from_samples(near);
}

const IdList& HostTime::samples() const {
  static const IdList none;
  return driver_ == no_id ? none : index_.samples_of(driver_);
}

IdList::Part HostTime::samples_in(Interval interval) const {
  const auto place = [this](Time time) { return samples().place_of(trace_.samples.first_from(time)); };
  return {samples(), place(interval.start), place(interval.end)};
}

CallId HostTime::previous_call(CallId call) const {
  for (CallId id = call; id-- > call - std::min(call, farthest_call);) {
    if (is_ours(id)) return id;
  }
  return last_listed_call(threads_, call);
}

CallId HostTime::last_listed_call(std::span<const ThreadId> threads, CallId before) const {
  CallId last = no_id;
  for (const ThreadId thread : threads) {
    for (const CallList list : {CallList::launches, CallList::copies, CallList::waits, CallList::records}) {
      const work::CallIds earlier = index_.calls().between(list, thread, last == no_id ? 0 : last, before);
      if (!earlier.empty()) last = earlier.back();
    }
  }
  return last;
}

SiteId HostTime::last_site_of_driver(CallId call) const {
  if (driver_ == no_id) return no_id;
  const work::CallIds earlier = index_.calls().between(CallList::launches, driver_, 0, call);
  return earlier.empty() ? no_id : trace_.calls[earlier.back()].site;
}

HostTime::Bracket HostTime::bracket_of(CallId before, CallId after) const {
  // With no samples to say that it serves another, a thread in the user's code is held up by its own doing.
  if (const Call next = trace_.calls[after]; samples().empty() && users_line(sites_, next.site) != no_id) {
    if (before != no_id && trace_.calls[before].thread != next.thread)
      before = last_listed_call({&next.thread, 1}, after);
    return {before == no_id ? no_id : trace_.calls[before].site, next.site};
  }
  const auto site = [this](CallId id) {
    return trace_.calls[id].thread == driver_ ? trace_.calls[id].site : last_site_of_driver(id);
  };
  return {before == no_id ? no_id : site(before), site(after)};
}

void HostTime::learn_from_samples(Time near) {
  // Thousands of steps, and few enough pages to read while the user waits.
  constexpr CallId most_calls = 4'000'000;
  Interval stretch{earliest_time, latest_time};
  if (const CallId count = trace_.calls.size(); count > most_calls) {
    const CallId first = std::min(work::first_call_from(trace_, near), count - most_calls);
    stretch = {trace_.calls[first].start, trace_.calls[first + most_calls - 1].end};
  }
  std::map<std::pair<Bracket, SiteId>, double> in_gaps;
  std::map<std::pair<SiteId, SiteId>, double> beside_helpers;
  std::map<SiteId, std::uint32_t> examples;
  CallId next = 0;
  for (const std::uint32_t row : samples_in({stretch.start, stretch.end + 1ns})) {
    const Sample sample = trace_.samples[row];
    CallId after = next = work::first_call_from(trace_, sample.time, next - (next > 0));
    const CallId before = previous_call(after),
                 end = std::min<std::size_t>(trace_.calls.size(), std::size_t{after} + farthest_call);
    while (after < end && !is_ours(after)) ++after;
    if (after == end || before == no_id || sample.is_collecting != 0) continue;
    if (trace_.calls[before].thread != driver_ && trace_.calls[after].thread != driver_)
      ++beside_helpers[{last_site_of_driver(before), sample.site}];
    // Each gap has one vote, or the first, which holds imports and compiling, would speak for all.
    const Interval gap{trace_.calls[before].end, trace_.calls[after].start};
    if (sample.time < gap.start) continue;
    in_gaps[{bracket_of(before, after), sample.site}] += 1.0 / ns(std::max<Duration>(gap.length(), 1ms));
    examples[sample.site] = row;
  }
  for (const auto& [bracket, site] : winners(in_gaps)) usual_sample_[bracket] = examples[site];
  waits_for_helper_at_ = winners(beside_helpers);
}

SiteId HostTime::site_of(CallId call) const {
  const SiteId own = trace_.calls[call].site;
  if (trace_.calls[call].thread == driver_ || users_line(sites_, own) != no_id) return own;
  const auto found = waits_for_helper_at_.find(last_site_of_driver(call));
  return found == waits_for_helper_at_.end() ? own : found->second;
}

FrameId HostTime::line_of(CallId call) const {
  return users_line(sites_, site_of(call));
}

Piece HostTime::piece_of_call(CallId id, Interval interval) const {
  const Call call = trace_.calls[id];
  const ApiKind kind = trace_.kind_of_call(id);
  const SiteId site = site_of(id);
  Piece piece{interval, Cause::launches, {users_line(sites_, site)}, id, no_id, site};
  if (waits(kind) || queries(kind)) piece.cause = Cause::wait;
  if (kind == ApiKind::allocate || kind == ApiKind::free) piece.cause = Cause::allocation;
  if (kind == ApiKind::context_setup || kind == ApiKind::module_load) piece.cause = Cause::setup;
  if (kind != ApiKind::copy) return piece;
  const work::Submissions& work = *index_.submitted_by(call.thread);
  const work::Positions own = work.of_calls(id, id + 1);
  if (own.first == own.end) return piece;
  const Work& copy = trace_.works[work[own.first].work];
  if (work[own.first].end <= call.end) piece.cause = Cause::wait;
  if (copy.memory == HostMemory::pageable && copy.bytes >= least_staged_bytes)
    piece.cause = Cause::pageable_copy;
  return piece;
}

/// Its place is the line, in the innermost function that also makes the calls round it, that led to the
/// sample.
Piece HostTime::piece_of_sample(std::uint32_t row, Bracket bracket, Interval interval) const {
  const Sample sample = trace_.samples[row];
  Piece piece{interval, sample.is_collecting != 0 ? Cause::gc : Cause::host, {}, no_id, row, sample.site};
  for (const FrameId id : trace_.sites[sample.site].frames) {
    const std::string& file = trace_.frames[id].file;
    if (piece.cause == Cause::host && file.ends_with("torch/utils/data/dataloader.py"))
      piece.cause = Cause::loader;
    if (piece.cause == Cause::host && file.ends_with("torch/distributed/distributed_c10d.py"))
      piece.cause = Cause::collective;
  }
  const std::span<const FrameId> frames = sites_.user_frames(sample.site);
  if (frames.empty() || sites_.is_library_frame(frames.back())) return piece;
  const std::size_t depth =
      std::max(shared_lines(sites_, frames, bracket.first), shared_lines(sites_, frames, bracket.second));
  piece.place.line = sites_.line_of(frames[std::min(depth, frames.size() - 1)]);
  return piece;
}

void HostTime::walk_gap(CallId before, CallId after, Interval gap,
                        const std::function<void(const Piece&)>& visit) const {
  const bool is_helpers =
      trace_.calls[after].thread != driver_ || (before != no_id && trace_.calls[before].thread != driver_);
  const SiteId next = site_of(after);
  if (gap.length() < (is_helpers && !samples().empty() ? longest_hand_over : longest_dispatch))
    return visit({.interval = gap, .place = {users_line(sites_, next)}, .site = next});
  const Bracket bracket = bracket_of(before, after);
  const auto time = [this](std::uint32_t row) { return trace_.samples[row].time; };
  const IdList::Part rows = samples_in(gap);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const Time until =
        at + 1 == rows.size() ? gap.end : time(rows[at]) + (time(rows[at + 1]) - time(rows[at])) / 2;
    Piece piece = piece_of_sample(rows[at], bracket, {std::exchange(gap.start, until), until});
    // What leads up to loading code is taken for compiling it, unless it is at another of the user's lines.
    if (piece.cause == Cause::host && trace_.kind_of_call(after) == ApiKind::module_load) {
      const std::span<const FrameId> frames = sites_.user_frames(piece.site);
      if (trace_.calls[after].thread != driver_ || sites_.user_frames(bracket.second).empty() ||
          shared_lines(sites_, frames, bracket.second) == frames.size())
        piece.cause = Cause::setup;
    }
    visit(piece);
  }
  if (!rows.empty()) return;
  if (const auto usual = usual_sample_.find(bracket); usual != usual_sample_.end())
    return visit(piece_of_sample(usual->second, bracket, gap));
  Place place{users_line(sites_, next)};
  const std::span<const FrameId> from = sites_.user_frames(bracket.first),
                                 to = sites_.user_frames(bracket.second);
  if (!from.empty() && !to.empty() && place.line != no_id) {
    const std::size_t depth =
        std::min({shared_lines(sites_, from, bracket.second), from.size() - 1, to.size() - 1});
    place = {sites_.line_of(to[depth]), sites_.line_of(from[depth])};
  }
  visit({.interval = gap, .cause = Cause::host, .place = place, .site = next});
}

void HostTime::walk(CallId first, CallId end, const std::function<void(const Piece&)>& visit) const {
  CallId before = previous_call(first);
  Time now = before == no_id ? latest_time : trace_.calls[before].end;
  for (CallId id = first; id < end; ++id) {
    if (!is_ours(id)) continue;
    const Call call = trace_.calls[id];
    if (before == no_id) now = call.start;
    if (now < call.start) walk_gap(before, id, {now, call.start}, visit);
    visit(piece_of_call(id, call.interval().clipped({now, latest_time})));
    now = std::max(now, call.end);
    before = id;
  }
}

std::optional<Piece> HostTime::main_piece(Interval interval) const {
  constexpr CallId most_calls = 20'000;  // A few milliseconds' work.
  const CallId first = work::first_call_from(trace_, interval.start);
  CallId end =
      std::min(work::first_call_from(trace_, interval.end), first + std::min(most_calls, no_id - first));
  while (end < trace_.calls.size() && !is_ours(end)) ++end;
  std::map<std::pair<Cause, Place>, std::pair<Duration, Piece>> totals;
  walk(first - (first > 0), std::min<std::size_t>(trace_.calls.size(), std::size_t{end} + 1),
       [&](const Piece& piece) {
         const Duration inside = piece.interval.clipped(interval).length();
         if (inside == 0ns || piece.cause == Cause::launches) return;
         totals.try_emplace({piece.cause, piece.place}, 0ns, piece).first->second.first += inside;
       });
  if (totals.empty()) return std::nullopt;
  return std::ranges::max_element(totals, {}, [](const auto& one) { return one.second.first; })
      ->second.second;
}

std::vector<HostTime> host_times(const spans::Spans& spans, Time near) {
  std::vector<HostTime> all;
  all.reserve(spans.trace().processes.size());
  for (ProcessId process = 0; process < spans.trace().processes.size(); ++process)
    all.emplace_back(spans, process, near);
  return all;
}

}  // namespace truelap::blame
