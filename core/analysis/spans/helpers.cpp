#include "core/analysis/spans/helpers.h"

#include <set>

namespace truelap::spans {
namespace {

constexpr std::size_t readings_to_compare = 64;
constexpr std::size_t most_helpers = 2048;

bool is_framework_worker(const Thread& thread) {
  return thread.name.starts_with("pt_autograd") || thread.name.starts_with("tf_XLA") ||
         thread.name.starts_with("tf_pjrt") || thread.name.starts_with("tf_Compute");
}

bool mostly(std::size_t part, std::size_t whole) {
  return 5 * part >= 4 * whole;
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
      if (stopwatch.readings.size() < 3)
        timed_calls_[reading.thread].emplace_back(reading.first_call, reading.end_call);
      if (!times_itself[reading.thread] && stopwatch.kind != StopwatchKind::range) {
        times_itself[reading.thread] = submitted(reading.thread, reading.first_call, reading.end_call) > 0;
      }
    }
    for (ThreadId thread = 0; thread < trace_.threads.size(); ++thread) {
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
    std::vector<ThreadId> helpers;
    for (const ThreadId worker : workers_[trace_.threads[timer].process]) {
      if (!drives_gpu || helpers.size() == most_helpers) break;
      if (timers.contains(worker) || submitted(worker, first.first_call, last.end_call) == 0) continue;
      if (is_framework_worker(trace_.threads[worker]) || (timers.size() == 1 && works_for(stopwatch, worker)))
        helpers.push_back(worker);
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

    const std::span<const ReadingId> sample = std::span(all).last(std::min(all.size(), readings_to_compare));
    std::map<std::size_t, std::size_t> readings_by_count;
    std::size_t inside = 0, independent = 0, regular = 0;
    for (const ReadingId id : sample) {
      const std::size_t count = submitted(worker, draft_.readings[id]);
      if (count == 0) continue;
      regular = std::max(regular, ++readings_by_count[count]);
      inside += count;
      independent += goes_its_own_way(worker, draft_.readings[id]);
    }
    if (inside == 0 || 5 * independent > regular) return false;
    const Reading& first = draft_.readings[sample.front()];
    if (sample.size() < 3) return works_only_when_timed(worker, first);
    return mostly(regular, sample.size()) &&
           mostly(inside, submitted(worker, first.first_call, draft_.readings[sample.back()].end_call));
  }

  const work::RunIndex& index_;
  const work::CallLists& calls_;
  const Trace& trace_;
  const Draft& draft_;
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
    std::map<ThreadId, work::TeamId> teams;
    for (const ThreadId thread : timers) teams[thread] = draft.teams.of(thread, stopwatch.helpers);
    for (const ReadingId id : stopwatch.readings) draft.readings[id].team = teams[draft.readings[id].thread];
  }
}

}  // namespace truelap::spans
