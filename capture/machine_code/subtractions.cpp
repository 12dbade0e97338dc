// Replays the recorded reads through the automaton, one strand for each thread and outermost function.
#include "capture/machine_code/subtractions.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "capture/machine_code/automaton.h"

namespace truelap::machine_code {
namespace {

constexpr std::uint32_t nothing = std::numeric_limits<std::uint32_t>::max();
/// Below `main` lie `_start` and at most two frames of the C library.
constexpr std::size_t frames_below_main = 3;
/// In instructions. Callbacks are short.
constexpr std::int64_t scouting_budget = 500'000;

Route route_of(Program& program, const Process& process, const Reader& reader) {
  const Stack& stack = reader.stack;
  std::size_t depth = 0;
  bool has_left_hosts = false;
  for (; depth < stack.size() && program.code.image(stack[depth].module); ++depth) {
    const bool is_host = hosts_programs(process.modules[stack[depth].module]);
    if (is_host && has_left_hosts) break;
    has_left_hosts = has_left_hosts || !is_host;
  }
  if (!has_left_hosts) return {};
  for (std::size_t frame = 0; frame < depth; ++frame) {
    program.code.search_for_imports(stack[frame].module);
    if (frame == 0) continue;
    Function* callee = program.code.caller_of(stack[frame - 1]);
    Function*& recorded = program.recorded_callees.try_emplace(stack[frame], callee).first->second;
    if (recorded != callee) recorded = nullptr;
  }
  const bool is_main = depth < stack.size() && stack.size() - depth <= frames_below_main &&
                       stack.back().module == stack[depth - 1].module;
  return {{program.contexts.add_reader(stack, depth), reader.function},
          program.code.caller_of(stack[depth - 1]),
          is_main};
}

class Replay {
 public:
  explicit Replay(const Process& process)
      : process_(process), program_(process.modules), automaton_(program_) {
    // Readers that differ only beyond their roots share a route.
    std::map<std::pair<Context, records::ClockFunction>, std::uint32_t> letters;
    for (const Reader& reader : process.readers) {
      const Route route = route_of(program_, process, reader);
      const auto [found, is_new] = letters.try_emplace({route.goal.reader, reader.function}, routes_.size());
      if (is_new) routes_.push_back(route);
      letter_of_.push_back(route.root ? found->second : nothing);
    }
  }

  Subtractions run() {
    const std::vector<Link> links = link_strands();
    overwritten_.resize(links.size());
    find_shared_variables();
    for (std::uint32_t read = 0; read < links.size(); ++read) {
      if (links[read].strand == nothing) continue;
      Strand& strand = strands_[links[read].strand];
      if (strand.node == blank) advance(strand, letter_of_[process_.reads[read].reader]);
      strand.reads.push_back(read);
      advance(strand, links[read].next_letter);
    }
    for (Strand& strand : strands_) note_late_stops(strand);
    return finish();
  }

 private:
  /// A subtraction whose stop another strand stores at some time before this strand's next read.
  struct LateStop {
    PlaceId place = 0;
    std::uint32_t start = 0;
    Token variable = 0;
    std::size_t earlier_writes = 0;
  };
  struct Strand {
    NodeId node = blank;
    std::vector<std::uint32_t> reads;  ///< By token, from `first_own_token` on.
    std::vector<LateStop> late_stops;
  };
  struct Link {
    std::uint32_t strand = nothing;
    std::uint32_t next_letter = nothing;
  };
  struct Variable {
    std::uint32_t read = nothing;
    const Strand* writer = nullptr;
    std::size_t writes = 0;
  };

  std::vector<Link> link_strands() {
    std::vector<Link> links(process_.reads.size());
    using Key = std::pair<std::uint32_t, const Function*>;
    std::map<Key, Link> later;
    auto current = later.end();
    for (std::size_t index = links.size(); index-- > 0;) {
      const Read& read = process_.reads[index];
      const std::uint32_t letter = read.reader < letter_of_.size() ? letter_of_[read.reader] : nothing;
      if (letter == nothing) continue;
      const Key key{read.thread, routes_[letter].root};
      if (current == later.end() || current->first != key)
        current = later.try_emplace(key, Link{static_cast<std::uint32_t>(later.size())}).first;
      links[index] = current->second;
      current->second.next_letter = letter;
    }
    strands_.resize(later.size());
    return links;
  }

  /// Runs the strand up to its next read at once, so that what it stores is there for other strands' reads.
  void advance(Strand& strand, std::uint32_t letter) {
    const Transition& transition =
        automaton_.step(strand.node, letter, letter == nothing ? nullptr : &routes_[letter]);
    note_late_stops(strand);
    const auto read_of = [&](Token token) {
      if (token >= first_own_token) return strand.reads[token - first_own_token];
      return variables_[token].read;
    };
    for (const auto& [place, start, stop] : transition.sightings) {
      if (stop >= first_own_token) {
        note(read_of(start), read_of(stop), place);
      } else {
        strand.late_stops.push_back({place, read_of(start), stop, variables_[stop].writes});
      }
    }
    for (const auto& [number, token] : transition.published) {
      Variable& variable = variables_[number];
      if (variable.read != nothing && variable.writer != &strand) overwritten_[variable.read] = true;
      variable = {read_of(token), &strand, variable.writes + 1};
    }
    std::size_t kept = transition.unchanged;
    for (const Token token : transition.moved) strand.reads[kept++] = read_of(token);
    strand.reads.resize(kept);
    strand.node = transition.to;
  }

  void note_late_stops(Strand& strand) {
    for (const LateStop& late : strand.late_stops) {
      const Variable& variable = variables_[late.variable];
      if (variable.read != nothing && variable.writes <= late.earlier_writes + 1)
        note(late.start, variable.read, late.place);
    }
    strand.late_stops.clear();
  }

  /// A strand is walked before the reads that follow, so it must already know which variables callbacks fill.
  void find_shared_variables() {
    for (std::uint32_t letter = 0; letter < routes_.size() && strands_.size() > 1; ++letter) {
      if (program_.all_work() > scouting_budget) break;
      if (routes_[letter].root && !routes_[letter].root_runs_once)
        automaton_.step(automaton_.step(blank, letter, &routes_[letter]).to, nothing, nullptr);
    }
  }

  void note(std::uint32_t start, std::uint32_t stop, PlaceId place) {
    const std::uint32_t stopper = process_.reads[stop].reader;
    if (!place) seeds_.insert(stopper);
    if (start >= stop || overwritten_[start]) return;
    if (process_.readers[process_.reads[start].reader].clock == process_.readers[stopper].clock)
      found_.push_back({start, stop, place});
  }

  Subtractions finish() {
    Subtractions result{.seeds = {seeds_.begin(), seeds_.end()}};
    std::unordered_map<PlaceId, std::uint32_t> numbers;
    for (Subtraction& subtraction : found_) {
      const auto [number, is_new] = numbers.try_emplace(subtraction.place, nothing);
      if (is_new && program_.uses.is_stopwatch(subtraction.place)) {
        number->second = result.places.size();
        result.places.push_back(program_.contexts.stack_of(subtraction.place));
      }
      subtraction.place = number->second;
    }
    std::erase_if(found_, [](const Subtraction& subtraction) { return subtraction.place == nothing; });
    const auto reads_of = [](const Subtraction& subtraction) {
      return std::pair(subtraction.stop, subtraction.start);
    };
    if (!std::ranges::is_sorted(found_, {}, reads_of)) std::ranges::stable_sort(found_, {}, reads_of);
    found_.erase(
        std::unique(found_.begin(), found_.end(),
                    [&](const auto& one, const auto& other) { return reads_of(one) == reads_of(other); }),
        found_.end());
    result.found = std::move(found_);
    return result;
  }

  const Process& process_;
  Program program_;
  Automaton automaton_;
  std::vector<Route> routes_;
  std::vector<std::uint32_t> letter_of_;  ///< By reader.
  std::vector<Strand> strands_;
  std::vector<Variable> variables_ = std::vector<Variable>(first_own_token);  ///< By token.
  /// By read: another strand replaced it in a global variable, where its own strand would still see it.
  std::vector<bool> overwritten_;
  std::vector<Subtraction> found_;
  std::set<std::uint32_t> seeds_;
};

}  // namespace

Subtractions find_subtractions(const Process& process) {
  return Replay(process).run();
}

}  // namespace truelap::machine_code
