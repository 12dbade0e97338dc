#include "core/analysis/groups/groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <set>
#include "core/analysis/work/kernel_table.h"
#include "core/model/text.h"
#include "core/statistics/quantile.h"

namespace truelap::groups {
namespace {

using spans::ReadingId;

/// A table of sizes may be this long. Without labels, more than the second are variation and no table.
constexpr std::size_t most_labelled = 64, most_unlabelled = 16;
/// Work recurs if it is timed this often.
constexpr std::size_t fewest_to_recur = 3;
/// One reading in this many may fit no group: a warm-up.
constexpr std::size_t stray_parts = 5;
/// One kernel with one shape is given other arguments if its time differs by this factor, and by more than
/// jitter.
constexpr double other_size = 1.5;
constexpr Duration jitter = 5us;
/// As many operations in times within this factor are one job with drifting shapes, as in decoding.
constexpr double same_job = 1.25;
/// Less than one part in this many is within a verdict's tolerance.
constexpr int sliver_parts = 20;
/// A size may stand in a heading this far above its time.
constexpr int most_lines_up = 4;

/// What a group typically times.
struct Load {
  std::uint32_t signature = 0;
  Duration busy{};
  std::uint32_t operations = 0;

  auto operator<=>(const Load&) const = default;
};

bool is_larger(Duration more, Duration less) {
  return static_cast<double>(ns(more)) >= other_size * static_cast<double>(ns(less)) && more - less > jitter;
}

/// "[gpu] n=64, total time" becomes "n=64": the words that all share go, but for the one that names a number.
void keep_what_differs(std::vector<Group>& groups) {
  std::string_view head = groups.front().label, tail = head;
  for (const Group& group : groups) {
    head = head.substr(0, std::ranges::mismatch(head, group.label).in1 - head.begin());
    tail.remove_prefix(
        tail.rend() -
        std::mismatch(tail.rbegin(), tail.rend(), group.label.rbegin(), group.label.rend()).first);
  }
  const std::size_t back = tail.size() - std::min(tail.size(), tail.find_first_of(",;:|"));
  std::size_t front = head.rfind(' ') + 1;
  if (front > 1 && head.find('=', front) == head.npos) front = head.rfind(' ', front - 2) + 1;
  if (std::ranges::any_of(groups, [&](const Group& group) { return group.label.size() <= front + back; }))
    return;
  for (Group& group : groups) group.label = group.label.substr(front, group.label.size() - front - back);
}

class Grouper {
 public:
  Grouper(const ledgers::Ledgers& ledgers, const spans::Stopwatch& stopwatch)
      : ledgers_(ledgers), spans_(*ledgers.spans), readings_(stopwatch.readings) {}

  /// By the captions of the numbers that were printed of them.
  std::vector<Group> by_output(std::string_view output,
                               const std::vector<const printed::PrintedNumber*>& printed,
                               int lines_up) const {
    std::vector<Group> groups;
    std::size_t next = 0, covered = 0;
    for (const printed::PrintedNumber* number : printed) {
      if (number->first < next || number->end - number->first == readings_.size()) continue;
      const std::string label = printed::caption_at(output, number->offset, lines_up);
      auto group = std::ranges::find(groups, label, &Group::label);
      if (label.empty() || (group == groups.end() && groups.size() == most_labelled)) return {};
      if (group == groups.end()) group = groups.insert(group, {label});
      // Those that it leaves out just before are its warm-up.
      group->readings.insert(group->readings.end(), readings_.begin() + next,
                             readings_.begin() + number->end);
      covered += number->end - number->first;
      next = number->end;
    }
    if (next < readings_.size() || 2 * covered < readings_.size() || groups.size() < 2) return {};
    keep_what_differs(groups);
    return groups;
  }

  /// By the kernels and copies in them.
  std::vector<Group> by_work() const {
    std::map<std::uint32_t, std::vector<ReadingId>> by_signature;
    std::vector<ReadingId> strays;
    for (const ReadingId id : readings_) {
      // Work that was lost is no other kind of work.
      if (!ledgers_.readings[id].has_ledger() && !is_untraced(spans_.trace().info.kind)) {
        strays.push_back(id);
        continue;
      }
      by_signature[signature_of(spans_.readings[id])].push_back(id);
      if (by_signature.size() > most_unlabelled + readings_.size() / stray_parts) return {};
    }
    std::vector<Group> groups;
    for (auto& [signature, alike] : by_signature) {
      if (alike.size() < fewest_to_recur) {
        strays.insert(strays.end(), alike.begin(), alike.end());
      } else {
        std::ranges::move(by_duration(std::move(alike)), std::back_inserter(groups));
      }
    }
    if (groups.size() < 2 || groups.size() > most_unlabelled ||
        stray_parts * strays.size() > readings_.size())
      return {};
    std::ranges::sort(groups, {}, [this](const Group& group) { return start_of(group.readings.front()); });

    // Work that is a sliver of every reading is not what tells them apart.
    const auto is_sliver = [this](const Group& group) {
      return sliver_parts * busy_in(group.readings.back()) < spans_.readings[group.readings.back()].value;
    };
    if (std::ranges::all_of(groups, is_sliver)) return {};
    std::map<std::string, int> uses;
    for (Group& group : groups) {
      group.label = work_in(group.readings.back());
      if (const int use = ++uses[group.label]; use > 1) group.label += fmt::format(" #{}", use);
    }
    add_strays(groups, strays);
    return groups;
  }

  /// Labels that differ in their words, and not just in a number, name the ways of doing something.
  static bool are_variants(const std::vector<Group>& groups) {
    std::set<std::string> names;
    for (Group group : groups) {
      std::erase_if(group.label, [](char letter) { return letter >= '0' && letter <= '9'; });
      names.insert(std::move(group.label));
    }
    return groups.size() > 1 && names.size() == groups.size();
  }

  /// False for a list of rounds, even if one of them is odd.
  bool time_different_work(const std::vector<Group>& groups) const {
    std::vector<Load> loads;
    loads.reserve(groups.size());
    for (const Group& group : groups) loads.push_back(load_of(group));
    if (loads.empty()) return false;
    const auto [least, most] = std::ranges::minmax(loads, {}, &Load::busy);
    const auto is_as_many = [&loads](const Load& load) {
      return load.operations == loads.front().operations;
    };
    if (std::ranges::all_of(loads, is_as_many) &&
        static_cast<double>(ns(most.busy)) <= same_job * static_cast<double>(ns(least.busy)))
      return false;

    std::ranges::sort(loads);
    std::size_t kinds = 1, run = 1, longest_run = 1;
    for (std::size_t at = 1; at < loads.size(); ++at) {
      const Load& kind = loads[at - run];
      const bool is_new = loads[at].signature != kind.signature || is_larger(loads[at].busy, kind.busy);
      kinds += is_new;
      run = is_new ? 1 : run + 1;
      longest_run = std::max(longest_run, run);
    }
    return kinds > 2 || (kinds == 2 && 3 * longest_run <= 2 * loads.size());
  }

 private:
  Time start_of(ReadingId id) const { return spans_.readings[id].window.start; }

  Duration busy_in(ReadingId id) const {
    const ledgers::Reading reading = ledgers_.readings[id];
    return reading.has_ledger() ? reading.own.busy : reading.value;
  }

  std::uint32_t signature_of(const spans::Reading& reading) const {
    const work::Submissions& work = spans_.submissions(reading);
    return work.signature(work.of_calls(reading.first_call, reading.end_call));
  }

  Load load_of(const Group& group) const {
    std::vector<std::pair<Duration, ReadingId>> by_time;
    by_time.reserve(group.readings.size());
    for (const ReadingId id : group.readings) by_time.emplace_back(busy_in(id), id);
    const auto [busy, middle] = statistics::quantile(by_time, 50);
    return {signature_of(spans_.readings[middle]), busy, ledgers_.readings[middle].own.operations()};
  }

  /// Splits readings of the same kernels where their time steps and stays, as when a loop goes on to its next
  /// size.
  std::vector<Group> by_duration(std::vector<ReadingId> alike) const {
    std::vector<Group> groups(1);
    for (std::size_t at = 0; at < alike.size() && groups.size() <= most_unlabelled; ++at) {
      const auto all_of = [&](std::size_t first, auto holds) {
        return std::all_of(alike.begin() + first, alike.begin() + first + fewest_to_recur, holds);
      };
      const auto steps = [&](bool up) {
        return all_of(at, [&](ReadingId later) {
          return all_of(at - fewest_to_recur, [&](ReadingId sooner) {
            return is_larger(busy_in(up ? later : sooner), busy_in(up ? sooner : later));
          });
        });
      };
      if (groups.back().readings.size() >= fewest_to_recur && at + fewest_to_recur <= alike.size() &&
          (steps(true) || steps(false)))
        groups.emplace_back();
      groups.back().readings.push_back(alike[at]);
    }
    if (groups.size() > most_unlabelled) groups = {{{}, std::move(alike)}};
    return groups;
  }

  std::string work_in(ReadingId id) const {
    const spans::Reading& reading = spans_.readings[id];
    const work::Submissions& submitted = spans_.submissions(reading);
    const WorkId longest = submitted.longest_work(submitted.of_calls(reading.first_call, reading.end_call));
    if (longest == no_id) return "a round with no GPU work";
    const Work& work = spans_.trace().works[longest];
    constexpr std::size_t longest_name = 32;
    const std::string name = shortened(short_name(demangle(spans_.trace().names[work.name])), longest_name);
    if (!is_kernel_time(work.kind))
      return fmt::format("{} of {}", name, counted(work.bytes, "byte", "bytes"));
    return work.grid[0] == 0 ? name : name + " " + work::shape_of(work);
  }

  /// Each joins the group that is timed next, whose warm-up it likely is.
  void add_strays(std::vector<Group>& groups, const std::vector<ReadingId>& strays) const {
    const auto start = [this](ReadingId id) { return start_of(id); };
    std::vector<std::vector<ReadingId>> added(groups.size());
    for (const ReadingId stray : strays) {
      const auto next_time = [&](const Group& group) {
        const auto next = std::ranges::lower_bound(group.readings, start_of(stray), {}, start);
        return next == group.readings.end() ? latest_time : start_of(*next);
      };
      added[std::ranges::min_element(groups, {}, next_time) - groups.begin()].push_back(stray);
    }
    for (std::size_t at = 0; at < groups.size(); ++at) {
      groups[at].readings.insert(groups[at].readings.end(), added[at].begin(), added[at].end());
      if (!added[at].empty()) std::ranges::stable_sort(groups[at].readings, {}, start);
    }
  }

  const ledgers::Ledgers& ledgers_;
  const spans::Spans& spans_;
  const std::vector<ReadingId>& readings_;
};

}  // namespace

std::vector<Group> groups_of(const ledgers::Ledgers& ledgers, const spans::Stopwatch& stopwatch,
                             std::string_view output,
                             const std::vector<const printed::PrintedNumber*>& printed) {
  if (stopwatch.whole_program || stopwatch.owner == spans::Owner::library ||
      stopwatch.kind == spans::StopwatchKind::range || stopwatch.confidence == spans::Confidence::low)
    return {};
  const Grouper grouper(ledgers, stopwatch);
  for (int lines_up = 0; lines_up <= most_lines_up && !printed.empty(); ++lines_up) {
    std::vector<Group> groups = grouper.by_output(output, printed, lines_up);
    if (grouper.time_different_work(groups) || (lines_up == 0 && Grouper::are_variants(groups)))
      return groups;
    if (!groups.empty()) break;
  }
  std::vector<Group> groups = grouper.by_work();
  return grouper.time_different_work(groups) ? groups : std::vector<Group>{};
}

}  // namespace truelap::groups
