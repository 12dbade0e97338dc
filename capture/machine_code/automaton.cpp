#include "capture/machine_code/automaton.h"

#include "capture/machine_code/call_effects.h"
#include "capture/machine_code/settling.h"

namespace truelap::machine_code {
namespace {

/// In instructions: a second or so.
constexpr std::int64_t process_budget = 12'000'000;
/// So that a library's threads leave some to the program's.
constexpr std::int64_t root_budget = process_budget * 2 / 3;
/// Arrays of marks need a walk for each read, and must leave enough for the program's other timers.
constexpr std::int64_t marks_budget = process_budget / 3;
/// Rounds of a loop with exact counters. Warm-ups and tables of sizes are usually shorter.
constexpr std::size_t exact_rounds = 24;
/// Then whatever still changes is forgotten.
constexpr std::size_t patient_rounds = 96;
/// The longest array of marks. The work grows with its square.
constexpr std::size_t most_marks = 1024;
/// Keeping and comparing a node takes as long as following this many instructions, and so many for each page.
constexpr std::int64_t node_cost = 60;
constexpr std::int64_t page_cost = 8;

bool is_pair(const Sighting& sighting) {
  return sighting.start != 0;
}

}  // namespace

const Transition& Automaton::step(NodeId from, std::uint32_t letter, const Route* route) {
  static const Transition given_up;
  const std::uint64_t key = std::uint64_t{from} << 32 | letter;
  const auto found = transitions_.find(key);
  const bool is_built = found != transitions_.end();
  if (is_built && found->second.known_variables == program_.shared.size()) return found->second;
  const Route* known = route ? route : nodes_[from].route;
  if (!known) return given_up;
  std::int64_t& work = work_by_root_[known->root];
  const std::int64_t before = program_.all_work();
  if (before > process_budget || work > root_budget) return is_built ? found->second : given_up;
  Transition transition = build(nodes_[from], route);
  work += program_.all_work() - before;
  transition.known_variables = program_.shared.size();
  return transitions_[key] = std::move(transition);
}

void Automaton::note_outcome(const Node& from, const State& state, Transition& transition) {
  const auto latest = static_cast<Token>(first_own_token + from.reads - 1);
  PlaceId void_place = 0;
  std::map<std::pair<Token, Token>, PlaceId> places;
  for (const Sighting& sighting : state.sightings.all()) {
    if (!sighting.stop) void_place = sighting.place;
    if (std::max(sighting.start, sighting.stop) < first_own_token ||
        (sighting.place && sighting.place == void_place))
      continue;
    // Another strand may write its variable at any time, so it is only known just after this strand's read.
    if (is_pair(sighting) && sighting.start < first_own_token && sighting.stop != latest) continue;
    const auto [first, is_new] = places.try_emplace({sighting.start, sighting.stop}, sighting.place);
    program_.uses.unite(first->second, sighting.place);
    if (is_new) transition.sightings.push_back(sighting);
  }
  state.memory.visit([&](Symbol base, const Cell& cell) {
    if (!base || !program_.symbols.is_global(base)) return;
    const Location at{base, cell.offset};
    const Token token = cell.value.terms[0];
    const bool is_one_read = token >= first_own_token && !cell.value.terms[1] && !cell.value.place();
    const Cell* before = from.state.memory.find(at, 1);
    if (before && before->value == cell.value && token != latest) return;
    if (is_one_read && program_.shared.size() + 1 < first_own_token)
      program_.shared.try_emplace(at, program_.shared.size() + 1);
    if (const auto shared = program_.shared.find(at); shared != program_.shared.end())
      transition.published.emplace_back(shared->second, is_one_read ? token : 0);
  });
}

State Automaton::enter(const Route& route, const State& left_over) {
  const std::vector<Context> way = program_.contexts.path_to(route.goal.reader);
  const std::unordered_set<Symbol> taken = reachable_symbols(program_.symbols, left_over);

  // Where an outer function cannot be followed, the inner ones may still show their timers.
  for (std::size_t depth = 0; depth + 1 < way.size() && program_.all_work() < process_budget; ++depth) {
    const Function* function = program_.code.caller_of(program_.contexts[way[depth + 1]].return_address);
    if (!function || too_long_.contains(way[depth + 1])) continue;
    for (const Trust trust : {Trust::numbers, Trust::order}) {
      Walk walk(program_, taken, route.goal, trust);
      walk.begin(way[depth], *function, depth == 0 ? left_over : State{});
      if (walk.exhausted) {
        too_long_.insert(way[depth + 1]);
        break;
      }
      if (walk.arrived) return std::move(*walk.arrived);
    }
  }
  return {};
}

std::optional<State> Automaton::travel(const Node& from, const Route* route, Transition& transition) {
  const std::unordered_set<Symbol> taken = reachable_symbols(program_.symbols, from.state);
  const auto walk_to = [&](Goal goal, Trust trust) {
    Walk walk(program_, taken, goal, trust);
    walk.resume(from.route->goal.reader, from.state, goal.reader == outermost || !from.route->root_runs_once);
    return walk;
  };
  for (const Trust trust : {Trust::numbers, Trust::order, Trust::nothing}) {
    if (!route) break;
    Walk walk = walk_to(route->goal, trust);
    if (walk.exhausted) return std::nullopt;
    if (walk.arrived) {
      note_outcome(from, *walk.arrived, transition);
      return std::move(walk.arrived);
    }
    if (walk.returned && !route->root_runs_once) break;
  }
  for (const Trust trust : {Trust::numbers, Trust::order}) {
    Walk walk = walk_to({}, trust);
    State left_over;
    if (walk.returned) {
      for (const Register which : {registers::result, registers::first_vector})
        if (walk.returned->is_unread(which)) program_.uses.note_kept(walk.returned->registers[which]);
      left_over.memory = walk.returned->memory;
      drop_unreachable(program_.symbols, left_over);
    }
    // A program that is killed in an endless loop stops before some read.
    std::optional<State>& end = walk.returned ? walk.returned : walk.stopped ? walk.stopped : walk.strayed;
    if (!end || (&end == &walk.strayed && trust == Trust::numbers)) continue;
    if (walk.returned && walk.stopped) end->sightings.join(walk.stopped->sightings);
    // If the way to the next read was not found, the way to the end may be one that did not run.
    if (route && route->root_runs_once) return std::nullopt;
    note_outcome(from, *end, transition);
    return route ? std::optional(enter(*route, left_over)) : std::nullopt;
  }
  return std::nullopt;
}

void Automaton::generalise(Node& node, bool has_paired) {
  History& history = histories_[node.route];
  const Node& earlier = nodes_[history.latest];
  const bool collects_marks =
      node.reads > earlier.reads && node.reads < most_marks && program_.all_work() < marks_budget;
  if (collects_marks || ++history.nodes <= exact_rounds) return;
  // Between a start and its stop, a counter may be all that finds the start again.
  const bool is_impatient = history.nodes > patient_rounds;
  if (has_paired || is_impatient || node.reads >= most_marks)
    forget_changes(node.state, earlier.state, is_impatient);
}

NodeId Automaton::intern(Node node) {
  const std::uint64_t hash = mixed(hash_of(node.state), node.route->goal.reader);
  for (auto [same, end] = by_hash_.equal_range(hash); same != end; ++same) {
    const Node& other = nodes_[same->second];
    if (other.route == node.route && other.reads == node.reads &&
        other.state.registers == node.state.registers && other.state.memory == node.state.memory)
      return same->second;
  }
  nodes_.push_back(std::move(node));
  return by_hash_.emplace(hash, nodes_.size() - 1)->second;
}

Transition Automaton::build(const Node& from, const Route* route) {
  Transition transition;
  std::optional<State> arrived;
  if (from.route && from.reads < 2 * most_marks) arrived = travel(from, route, transition);
  if (!route) return transition;

  Node node{route, arrived ? std::move(*arrived) : enter(*route, {})};
  node.state.sightings = {};
  const std::unordered_set<Symbol> taken = reachable_symbols(program_.symbols, node.state);
  Machine machine(program_, taken);
  const Contexts::Node call = program_.contexts[route->goal.reader];
  machine.move_to(call.parent, call.return_address);
  const auto token = static_cast<Token>(first_own_token + from.reads);
  deliver_reading(machine, node.state, route->goal.function, Value::read(token));
  drop_unreachable(program_.symbols, node.state);
  const std::vector<Token> kept = renumber_reads(node.state);
  // The new read has a token even if nothing holds it.
  const std::size_t old_reads = kept.size() - (!kept.empty() && kept.back() == token);
  node.reads = old_reads + 1;
  while (transition.unchanged < old_reads &&
         kept[transition.unchanged] == first_own_token + static_cast<int>(transition.unchanged))
    ++transition.unchanged;
  transition.moved.assign(kept.begin() + transition.unchanged, kept.begin() + old_reads);

  generalise(node, std::ranges::any_of(transition.sightings, is_pair));
  program_.work += node_cost + page_cost * static_cast<std::int64_t>(node.state.memory.page_count());
  transition.to = histories_[route].latest = intern(std::move(node));
  return transition;
}

}  // namespace truelap::machine_code
