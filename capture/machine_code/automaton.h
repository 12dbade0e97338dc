// What a strand holds at each read, as a finite automaton whose letters are the readers. It is built as the
// recorded reads ask for it, so a loop is walked a few times however often it ran.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "capture/machine_code/program.h"
#include "capture/machine_code/state.h"
#include "capture/machine_code/walk.h"

namespace truelap::machine_code {

/// A reader's stack, up to the function that a host library called.
struct Route {
  Goal goal;
  Function* root = nullptr;  ///< Null for a reader that cannot be followed.
  bool root_runs_once = false;
};

using NodeId = std::uint32_t;
/// Where a strand starts. It holds nothing.
constexpr NodeId blank = 0;

/// From one read to the next. Tokens are those of the first.
struct Transition {
  NodeId to = blank;
  std::vector<Sighting> sightings;

  /// The shared variables that now hold another read, or none.
  std::vector<std::pair<Token, Token>> published;
  /// The next node holds the first `unchanged` reads, those in `moved`, and last the new read.
  std::size_t unchanged = 0;
  std::vector<Token> moved;
  /// How many shared variables were known. It is built again when there are more.
  std::size_t known_variables = 0;
};

class Automaton {
 public:
  explicit Automaton(Program& program) : program_(program), nodes_(1) {}

  /// `letter` numbers the route. A null route is the strand's end.
  const Transition& step(NodeId from, std::uint32_t letter, const Route* route);

 private:
  /// Just after a read.
  struct Node {
    const Route* route = nullptr;
    State state;
    std::size_t reads = 0;
  };
  struct History {
    std::size_t nodes = 0;
    NodeId latest = blank;
  };

  Transition build(const Node& from, const Route* route);
  std::optional<State> travel(const Node& from, const Route* route, Transition& transition);
  State enter(const Route& route, const State& left_over);
  void note_outcome(const Node& from, const State& state, Transition& transition);
  void generalise(Node& node, bool has_paired);
  NodeId intern(Node node);

  Program& program_;
  std::deque<Node> nodes_;
  std::unordered_multimap<std::uint64_t, NodeId> by_hash_;
  std::unordered_map<std::uint64_t, Transition> transitions_;
  std::unordered_map<const Route*, History> histories_;
  std::unordered_map<const Function*, std::int64_t> work_by_root_;
  /// Calls that a walk from their function's entry did not get through.
  std::unordered_set<Context> too_long_;
};

}  // namespace truelap::machine_code
