#include "core/analysis/spans/helpers.h"

#include <set>
#include "core/model/text.h"

namespace truelap::spans {
namespace {

/// The last this many show a rhythm as well as all would.
constexpr std::size_t readings_to_compare = 64;
/// With fewer readings than this, there is none to show.
constexpr std::size_t fewest_for_rhythm = 3;
/// Each reading looks at each of its team's threads.
constexpr std::size_t most_helpers = 2048;
/// One in this many may break a rule of thumb: a warm-up, a checkpoint.
constexpr std::size_t exception_parts = 5;

enum class Worker : std::uint8_t {
  unknown,
  pooled,    ///< It runs what others hand it, now or in the background.
  delegate,  ///< It only works while the thread that handed it the work waits: autograd's, an OpenMP team's.
};

/// By its name, or by the stack of its first launch.
Worker kind_of_worker(const work::RunIndex& index, ThreadId thread) {
  const Trace& trace = index.trace();
  const auto has_any = [](std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [text](auto part) { return text.find(part) != text.npos; });
  };
  if (has_any(trace.threads[thread].name, {"pt_autograd", "tf_XLA", "tf_pjrt", "tf_Compute"}))
    return Worker::delegate;
  const work::CallIds launches = index.calls().all(work::CallList::launches, thread);
  if (launches.empty() || trace.calls[launches.front()].site == no_id) return Worker::unknown;
  for (const FrameId id : trace.sites[trace.calls[launches.front()].site].frames) {
    const Frame& frame = trace.frames[id];
    if (has_any(file_name(frame.module), {"libgomp", "libomp.", "libiomp", "libnvomp"}))
      return Worker::delegate;
    if (has_any(frame.file, {"/concurrent/futures/", "/multiprocessing/pool.py"})) return Worker::pooled;
  }
  return Worker::unknown;
}

bool mostly(std::size_t part, std::size_t whole) {
  return exception_parts * (whole - std::min(part, whole)) <= whole;
}

class HelperFinder {
 public:
  explicit HelperFinder(const Draft& draft)
      : index_(draft.index),
        calls_(index_.calls()),
        trace_(index_.trace()),
        draft_(draft),
        workers_(trace_.processes.size()),
        timed_calls_(trace_.threads.size()) {
    std::vector<bool> times_itself(trace_.threads.size());
    for (const Reading& reading : draft.readings) {
      const Stopwatch& stopwatch = draft.stopwatches[reading.stopwatch];
      if (stopwatch.owner == Owner::library) continue;
      if (stopwatch.readings.size() < fewest_for_rhythm)
        timed_calls_[reading.thread].emplace_back(reading.first_call, reading.end_call);
      if (!times_itself[reading.thread] && stopwatch.kind != StopwatchKind::range) {
        times_itself[reading.thread] = submitted(reading.thread, reading.first_call, reading.end_call) > 0;
      }
    }
    for (ThreadId thread = 0; thread < trace_.threads.size(); ++thread) {
      kinds_.push_back(kind_of_worker(index_, thread));
      if (!times_itself[thread] && !is_main(thread) && submitted(thread, 0, no_id) > 0) {
        workers_[trace_.threads[thread].process].push_back(thread);
      }
    }
  }

  std::vector<ThreadId> helpers_of(const Stopwatch& stopwatch, const std::set<ThreadId>& timers) {
    const ThreadId timer = *timers.begin();
    const Reading& first = draft_.readings[stopwatch.readings.front()];
    const Reading& last = draft_.readings[stopwatch.readings.back()];
    // A monitor or a data loader also has spans while others work, but it hands them nothing.
    const bool drives_gpu = is_main(timer) || !calls_.all(work::CallList::launches, timer).empty();
    std::vector<ThreadId> helpers, others, pool;
    for (const ThreadId worker : workers_[trace_.threads[timer].process]) {
      if (!drives_gpu || helpers.size() + others.size() == most_helpers) break;
      if (timers.contains(worker) || submitted(worker, first.first_call, last.end_call) == 0) continue;
      const bool helps =
          kinds_[worker] == Worker::delegate || (timers.size() == 1 && works_for(stopwatch, worker));
      (helps ? helpers : others).push_back(worker);
      if (kinds_[worker] == Worker::pooled) pool.push_back(worker);
    }
    // Which worker gets a job is chance, so a pool is judged as one.
    if (timers.size() == 1 && !pool.empty() && stopwatch.readings.size() > 1 &&
        keep_rhythm(stopwatch, pool)) {
      for (const ThreadId worker : pool) {
        if (std::erase(others, worker) > 0) helpers.insert(std::ranges::upper_bound(helpers, worker), worker);
      }
    }
    // The workers of a pool take turns, so that only together do they show the rhythm.
    if (timers.size() == 1 && others.size() > 1 && stopwatch.readings.size() >= fewest_for_rhythm &&
        keep_rhythm(stopwatch, others)) {
      helpers.insert(helpers.end(), others.begin(), others.end());
      std::ranges::sort(helpers);
    }
    return helpers;
  }

 private:
  bool is_main(ThreadId thread) const {
    return trace_.threads[thread].tid == trace_.processes[trace_.threads[thread].process].pid;
  }

  std::size_t submitted(ThreadId thread, CallId first, CallId end) const {
    return calls_.between(work::CallList::launches, thread, first, end).size() +
           calls_.between(work::CallList::copies, thread, first, end).size();
  }
  std::size_t submitted(ThreadId thread, const Reading& reading) const {
    return submitted(thread, reading.first_call, reading.end_call);
  }

  /// Work that is running as a reading starts was not handed over by it. Work that is running as it stops was
  /// left behind, unless the worker waits for that work itself.
  bool goes_its_own_way(ThreadId worker, const Reading& reading) {
    if (calls_.between(work::CallList::launches, reading.thread, reading.first_call, reading.end_call)
            .empty())
      return false;
    const work::Submissions& work = *index_.submitted_by(worker);
    const auto is_busy = [&](CallId call, Time time) {
      return work.totals(work.of_calls(0, call)).extent.end > time;
    };
    return is_busy(reading.first_call, reading.window.start) ||
           (is_busy(reading.end_call, reading.window.end) &&
            !calls_.all(work::CallList::waits, worker).empty());
  }

  /// With too few readings to show a rhythm: from the first on, it works only inside its timer's stopwatches.
  bool works_only_when_timed(ThreadId worker, const Reading& first) {
    std::vector<std::pair<CallId, CallId>>& spans = timed_calls_[first.thread];
    if (!std::is_sorted(spans.begin(), spans.end())) std::sort(spans.begin(), spans.end());
    const auto [last, is_new] = last_untimed_.try_emplace({first.thread, worker}, 0);
    if (is_new) {
      CallId from = 0;
      for (const auto& [start, end] : spans) {
        if (from < start && submitted(worker, from, start) > 0) last->second = start;
        from = std::max(from, end);
      }
      if (submitted(worker, from, no_id) > 0) last->second = no_id;
    }
    return last->second <= first.first_call;
  }

  bool works_for(const Stopwatch& stopwatch, ThreadId worker) {
    const std::vector<ReadingId>& all = stopwatch.readings;
    // A thread that lives for one reading has nothing to be regular in.
    const std::array only{worker};
    const CallId begins = std::min(calls_.first(work::CallList::launches, only, 0, no_id),
                                   calls_.first(work::CallList::copies, only, 0, no_id));
    const auto home = std::partition_point(
        all.begin(), all.end(), [&](ReadingId id) { return draft_.readings[id].end_call <= begins; });
    if (home != all.end() && submitted(worker, draft_.readings[*home]) == submitted(worker, 0, no_id)) {
      return !goes_its_own_way(worker, draft_.readings[*home]);
    }

    if (all.size() >= fewest_for_rhythm) return keep_rhythm(stopwatch, only);
    return std::ranges::none_of(
               all, [&](ReadingId id) { return goes_its_own_way(worker, draft_.readings[id]); }) &&
           works_only_when_timed(worker, draft_.readings[all.front()]);
  }

  /// Whether they submit their work inside the readings, and as much in each. A pool may be asked for any
  /// amount, so long as it is asked each time and does nothing between.
  bool keep_rhythm(const Stopwatch& stopwatch, std::span<const ThreadId> workers) {
    const std::span<const ReadingId> sample =
        std::span(stopwatch.readings).last(std::min(stopwatch.readings.size(), readings_to_compare));
    const auto together = [&](CallId first, CallId end) {
      return calls_.count(work::CallList::launches, workers, first, end) +
             calls_.count(work::CallList::copies, workers, first, end);
    };
    std::map<std::size_t, std::size_t> readings_by_count;
    std::size_t inside = 0, independent = 0, regular = 0, served = 0, by_timer = 0;
    for (const ReadingId id : sample) {
      const Reading& reading = draft_.readings[id];
      const std::size_t count = together(reading.first_call, reading.end_call);
      if (count == 0) continue;
      regular = std::max(regular, ++readings_by_count[count]);
      inside += count;
      ++served;
      by_timer += submitted(reading.thread, reading);
      independent += std::ranges::any_of(workers, [&](ThreadId worker) {
        return submitted(worker, reading) > 0 && goes_its_own_way(worker, reading);
      });
    }
    const std::size_t all =
        together(draft_.readings[sample.front()].first_call, draft_.readings[sample.back()].end_call);
    const bool is_pool =
        std::ranges::all_of(workers, [this](ThreadId one) { return kinds_[one] == Worker::pooled; });
    if (is_pool && by_timer == 0 && served == sample.size() && inside == all) return true;
    return inside > 0 && exception_parts * independent <= regular && mostly(regular, sample.size()) &&
           mostly(inside, all);
  }

  const work::RunIndex& index_;
  const work::CallLists& calls_;
  const Trace& trace_;
  const Draft& draft_;
  std::vector<Worker> kinds_;
  std::vector<std::vector<ThreadId>> workers_;  ///< By process.
  std::vector<std::vector<std::pair<CallId, CallId>>>
      timed_calls_;  ///< By thread, of stopwatches with few readings.
  std::map<std::pair<ThreadId, ThreadId>, CallId>
      last_untimed_;  ///< Where a worker's last untimed stretch ends.
};

}  // namespace

void form_teams(Draft& draft) {
  HelperFinder finder(draft);
  for (Stopwatch& stopwatch : draft.stopwatches) {
    std::set<ThreadId> timers;
    for (const ReadingId id : stopwatch.readings) timers.insert(draft.readings[id].thread);
    stopwatch.helpers = finder.helpers_of(stopwatch, timers);
    // A thread that stops what another started works on the same job.
    const Reading& first = draft.readings[stopwatch.readings.front()];
    const ThreadId stopper = stopwatch.kind == StopwatchKind::host
                                 ? draft.index.trace().clock_reads[first.stop].thread
                                 : first.thread;
    if (!timers.contains(stopper) && std::ranges::count(stopwatch.helpers, stopper) == 0)
      stopwatch.helpers.push_back(stopper);
    std::map<ThreadId, work::TeamId> teams;
    for (const ThreadId thread : timers) teams[thread] = draft.teams.of(thread, stopwatch.helpers);
    for (const ReadingId id : stopwatch.readings) draft.readings[id].team = teams[draft.readings[id].thread];
  }
}

}  // namespace truelap::spans
