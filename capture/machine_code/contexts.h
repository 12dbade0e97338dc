// Chains of calls, as a tree. One names a frame, a reader or the place of a subtraction.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "capture/machine_code/subtractions.h"
#include "capture/machine_code/symbols.h"

namespace truelap::machine_code {

using Context = std::uint32_t;
/// The frame of a strand's outermost function.
constexpr Context outermost = 0;

class Contexts {
 public:
  struct Node {
    Context parent = outermost;
    Address return_address;
    std::uint32_t depth = 0;
    bool led_to_read = false;
  };

  Context inside(Context parent, Address return_address) {
    const auto [found, is_new] = known_.try_emplace({parent, return_address}, nodes_.size());
    if (is_new) nodes_.push_back({parent, return_address, nodes_[parent].depth + 1});
    return found->second;
  }

  /// Of the stack's innermost `depth` calls.
  Context add_reader(const Stack& stack, std::size_t depth) {
    Context context = outermost;
    while (depth-- > 0) {
      context = inside(context, stack[depth]);
      nodes_[context].led_to_read = true;
    }
    return context;
  }

  Node operator[](Context context) const { return nodes_[context]; }

  Stack stack_of(Context context) const {
    Stack stack;
    for (; context != outermost; context = nodes_[context].parent)
      stack.push_back(nodes_[context].return_address);
    return stack;
  }

  /// The context of each depth on the way to this one, which comes last.
  std::vector<Context> path_to(Context context) const {
    std::vector<Context> path(nodes_[context].depth + 1, outermost);
    for (; context != outermost; context = nodes_[context].parent) path[nodes_[context].depth] = context;
    return path;
  }

 private:
  using Key = std::pair<Context, Address>;
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return mixed(mixed(key.first, key.second.module), key.second.address);
    }
  };

  std::vector<Node> nodes_{1};
  std::unordered_map<Key, Context, Hash> known_;
};

}  // namespace truelap::machine_code
