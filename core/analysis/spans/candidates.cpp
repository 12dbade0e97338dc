#include "core/analysis/spans/candidates.h"

#include <cctype>
#include <set>

#include "core/model/text.h"

namespace truelap::spans {
namespace {

constexpr std::size_t recent_places = 32;
constexpr std::size_t sampled_readings = 32;

enum class Role : std::uint8_t { none, start, stop, log };

/// "Timer::startLap" gives "start" and "lap".
std::set<std::string> words_of(std::string_view name) {
  std::set<std::string> words;
  std::string word;
  for (std::size_t at = 0; at <= name.size(); ++at) {
    const auto letter = static_cast<unsigned char>(at < name.size() ? name[at] : ' ');
    const bool is_hump =
        std::isupper(letter) && at > 0 && std::islower(static_cast<unsigned char>(name[at - 1]));
    if (!std::isalpha(letter) || is_hump) words.insert(std::exchange(word, {}));
    if (std::isalpha(letter)) word += static_cast<char>(std::tolower(letter));
  }
  return words;
}

Role role_of(const Frame& frame) {
  const std::string name = short_name(frame.function);
  const std::size_t split = name.find_last_of(":.") + 1;
  const std::string_view function = std::string_view(name).substr(split);
  if (function.starts_with('~')) return Role::stop;
  if (split > 2 && std::string_view(name).substr(0, split - 2).ends_with(function)) return Role::start;
  const std::set<std::string> words = words_of(function);
  const auto has = [&words](std::initializer_list<const char*> wanted) {
    return std::any_of(wanted.begin(), wanted.end(),
                       [&words](const char* word) { return words.contains(word); });
  };
  if (has({"start", "begin", "tic", "enter", "reset", "restart", "resume"})) return Role::start;
  if (has({"stop", "end", "toc", "exit", "elapsed", "pause"})) return Role::stop;
  return has({"log", "logger", "logf", "trace", "debug", "info", "warn"}) ? Role::log : Role::none;
}

class Judge {
 public:
  Judge(const work::RunIndex& index, const Sites& sites, const ReadSequence& sequence,
        const std::vector<bool>& is_timestamp)
      : index_(index), sites_(sites), sequence_(sequence), is_timestamp_(is_timestamp) {}

  Candidate operator()(std::uint32_t start, std::uint32_t stop) {
    Candidate candidate{start, stop};
    const PairedReads sample = pair_reads(sequence_, start, stop, sampled_readings);
    if (sample.pairs.empty()) return candidate;
    candidate.work = {work_before(sample.pairs.front().start), work_before(sample.pairs.front().stop)};
    candidate.score = score_calls(candidate, sample.pairs);
    candidate.score += score_stacks(candidate);

    const ReadSequence::Place& first = sequence_.places[start];
    const ReadSequence::Place& second = sequence_.places[stop];
    const auto [fewer, more] = std::minmax({first.reads.size(), second.reads.size()});
    if (5 * fewer < 4 * more) candidate.score -= 2.5;
    if (is_timestamp_[start] || is_timestamp_[stop]) candidate.score -= 6;
    if (start == stop || sample.shares_start || first.is_polling || second.is_polling) candidate.score = 0;
    // The start of a busy-wait belongs to its loop, which keeps it from pairing with a real stopwatch's read.
    if (second.is_polling && start != stop && candidate.is_symmetric && !candidate.uses_gpu &&
        sample.pairs.front().start + 1 == sample.pairs.front().stop) {
      candidate.score = 2;
    }
    return candidate;
  }

 private:
  std::size_t work_before(std::uint32_t position) const {
    std::size_t total = 0;
    for (const work::CallList list :
         {work::CallList::launches, work::CallList::copies, work::CallList::waits}) {
      total += sequence_.count(index_.calls(), list, 0, position);
    }
    return total;
  }

  /// Whether the last submission before the stop had been waited for by then.
  bool is_waited(ReadPair pair) const {
    const Trace& trace = index_.trace();
    const auto last = [&](work::CallList list) {
      CallId end = 0;
      for (const ThreadId thread : sequence_.workers) {
        const auto calls = index_.calls().between(list, thread, sequence_.reads[pair.start].next_call,
                                                  sequence_.reads[pair.stop].next_call);
        if (!calls.empty()) end = std::max(end, calls.back() + 1);
      }
      return end;
    };
    const CallId submitted = std::max(last(work::CallList::launches), last(work::CallList::copies));
    if (last(work::CallList::waits) > submitted) return true;
    const Time stopped = trace.clock_reads[sequence_.reads[pair.stop].id].time;
    return submitted > 0 && index_.order().known_done(trace.threads[sequence_.thread].process, stopped) >
                                trace.calls[submitted - 1].start;
  }

  double score_calls(Candidate& candidate, const std::vector<ReadPair>& pairs) const {
    const auto mostly = [&pairs](auto holds) {
      return 2 * std::count_if(pairs.begin(), pairs.end(), holds) >= std::ssize(pairs);
    };
    const auto has = [&](work::CallList list) {
      return mostly(
          [&](ReadPair pair) { return sequence_.count(index_.calls(), list, pair.start, pair.stop) > 0; });
    };
    const double work = has(work::CallList::launches) ? 3
                        : has(work::CallList::copies) ? 1.5
                        : has(work::CallList::waits)  ? 0.8
                                                      : 0;
    candidate.uses_gpu = work > 0;
    candidate.is_waited = mostly([this](ReadPair pair) { return is_waited(pair); });
    candidate.is_adjacent = mostly([](ReadPair pair) { return pair.start + 1 == pair.stop; });
    const auto time = [this](std::uint32_t position) {
      return index_.trace().clock_reads[sequence_.reads[position].id].time;
    };
    const bool times_the_host = work == 0 && candidate.is_adjacent && mostly([&](ReadPair pair) {
                                  return time(pair.stop) - time(pair.start) > 200us;
                                });
    candidate.is_back_to_back = work == 0 && candidate.is_adjacent && !times_the_host;
    return (times_the_host ? 1.5 : work) + (candidate.is_waited ? 1 : 0) + (candidate.is_adjacent ? 1.2 : 0) -
           (work > 0 && has(work::CallList::memory) ? 0.8 : 0);
  }

  /// The role of the outermost function, below the one that both sites share, that has one.
  Role role_below(SiteId site, std::size_t depth) {
    const std::span<const FrameId> frames = sites_.user_frames(site);
    for (std::size_t at = std::max(depth + 1, frames.size() - std::min<std::size_t>(frames.size(), 3));
         at < frames.size(); ++at) {
      const auto [known, is_new] = roles_.try_emplace(frames[at]);
      if (is_new) known->second = role_of(index_.trace().frames[frames[at]]);
      if (known->second != Role::none) return known->second;
    }
    return Role::none;
  }

  double score_stacks(Candidate& candidate) {
    const SiteId start = sequence_.places[candidate.start].site;
    const SiteId stop = sequence_.places[candidate.stop].site;
    const std::size_t depth = sites_.shared_depth(start, stop);
    const Role first = role_below(start, depth);
    const Role second = role_below(stop, depth);
    candidate.is_named = first == Role::start && second == Role::stop;
    candidate.is_symmetric =
        candidate.is_named || (sites_.user_frames(start).size() == sites_.user_frames(stop).size() &&
                               sites_.innermost(start).function == sites_.innermost(stop).function);
    double score = (candidate.is_symmetric ? 0.7 : -1) + (candidate.is_named ? 2 : 0);
    // The same timing function called twice: its stop and its next start are no pair.
    if (candidate.is_symmetric && !candidate.is_named && depth + 1 < sites_.user_frames(start).size() &&
        sites_.innermost(start).line != sites_.innermost(stop).line) {
      score -= 2;
    }
    if (first == Role::stop || second == Role::start || first == Role::log || second == Role::log) score -= 6;
    return score;
  }

  const work::RunIndex& index_;
  const Sites& sites_;
  const ReadSequence& sequence_;
  const std::vector<bool>& is_timestamp_;
  std::map<FrameId, Role> roles_;
};

}  // namespace

std::vector<Candidate> candidates_of(const work::RunIndex& index, const Sites& sites,
                                     const ReadSequence& sequence, const std::vector<bool>& is_timestamp) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
  std::vector<std::uint32_t> recent;
  std::vector<std::uint32_t> seen(sequence.places.size());
  for (const ReadSequence::Read& read : sequence.reads) {
    // A place's second read shows which places come before it round the loop.
    if (++seen[read.place] <= 2 && !recent.empty()) {
      for (const std::uint32_t earlier : recent) pairs.emplace(earlier, read.place);
      pairs.emplace(0, read.place);
    }
    std::erase(recent, read.place);
    if (recent.size() == recent_places) recent.erase(recent.begin());
    recent.push_back(read.place);
  }

  Judge judge(index, sites, sequence, is_timestamp);
  std::vector<Candidate> candidates;
  candidates.reserve(pairs.size());
  for (const auto& [start, stop] : pairs) candidates.push_back(judge(start, stop));
  return candidates;
}

}  // namespace truelap::spans
