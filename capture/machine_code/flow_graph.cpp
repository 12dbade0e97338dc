#include "capture/machine_code/flow_graph.h"

#include <algorithm>
#include <limits>

namespace truelap::machine_code {
namespace {

/// More than an interpreter's main loop has. Of a larger function, the rest is walked in order of address.
constexpr std::size_t most_graph_nodes = 40'000;
/// Deeper loops count as part of the enclosing one, which bounds the time to rank a tangle of jumps.
constexpr std::size_t deepest_ranked_loop = 12;

}  // namespace

FlowGraph::FlowGraph(const ElfImage& image, Extent extent,
                     const std::function<const Instruction&(std::uint64_t)>& decode) {
  std::vector<std::uint64_t> addresses;
  const auto node_at = [&](std::uint64_t address) {
    const auto [found, is_new] = index_of_.try_emplace(address, addresses.size());
    if (is_new) addresses.push_back(address);
    return found->second;
  };
  const auto follow = [&] {
    for (Index index = nodes_.size(); index < addresses.size(); ++index) {
      const std::uint64_t address = addresses[index];
      std::vector<Index>& successors = nodes_.emplace_back().successors;
      const Instruction& instruction = decode(address);
      const std::uint64_t next = address + instruction.size, target = instruction.target.number;
      const Flow flow = instruction.flow;
      const bool is_computed = flow == Flow::jump && instruction.target.kind != Operand::Kind::number;
      if (is_computed || index >= most_graph_nodes) {
        computed_jumps_.push_back(index);
        continue;
      }
      if (flow == Flow::call) calls_[next] = index;
      const auto starts_function = [&](std::uint64_t at) {
        return image.function_at(at).value_or(Extent{at}).begin == at;
      };
      if (flow == Flow::branch || (flow == Flow::jump && (extent.holds(target) || !starts_function(target))))
        successors.push_back(node_at(target));
      const bool ends_part =
          flow == Flow::call && !(extent.holds(address) ? extent.holds(next) : !starts_function(next));
      if (flow != Flow::jump && flow != Flow::leave && flow != Flow::trap && !ends_part)
        successors.push_back(node_at(next));
    }
  };
  node_at(extent.begin);
  follow();
  // What no plain jump reaches is taken for the cases of a `switch`.
  for (std::uint64_t address = extent.begin;
       !computed_jumps_.empty() && address < extent.end && size() < most_graph_nodes;) {
    const Instruction& instruction = decode(address);
    if (instruction.size == 0) break;
    if (!index_of_.contains(address)) {
      nodes_[computed_jumps_.front()].successors.push_back(node_at(address));
      cases_.push_back(address);
      follow();
    }
    address += instruction.size;
  }
  for (Index index = 0; index < nodes_.size(); ++index)
    for (const Index successor : nodes_[index].successors) nodes_[successor].predecessors.push_back(index);
  rank();
}

std::vector<FlowGraph::Index> FlowGraph::reverse_postorder() const {
  std::vector<Index> order;
  std::vector<bool> seen(nodes_.size());
  std::vector<std::pair<Index, std::size_t>> path{{0, 0}};
  seen[0] = true;
  while (!path.empty()) {
    auto& [index, taken] = path.back();
    if (taken == nodes_[index].successors.size()) {
      order.push_back(index);
      path.pop_back();
    } else if (const Index next = nodes_[index].successors[taken++]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

void FlowGraph::rank() {
  std::vector<Index> order = reverse_postorder();
  std::vector<Index> position(nodes_.size());
  for (Index at = 0; at < order.size(); ++at) position[order[at]] = at;
  // A node's key is the position of each loop's head around it, outermost first, and then its own.
  std::vector<std::vector<Index>> keys(nodes_.size());
  for (const Index head : order) {
    std::vector<Index> body;
    for (const Index from : nodes_[head].predecessors)
      if (position[from] >= position[head]) body.push_back(from);
    while (!body.empty()) {
      const Index index = body.back();
      body.pop_back();
      std::vector<Index>& key = keys[index];
      if (position[index] <= position[head] || key.size() >= deepest_ranked_loop ||
          (!key.empty() && key.back() == position[head]))
        continue;
      key.push_back(position[head]);
      body.insert(body.end(), nodes_[index].predecessors.begin(), nodes_[index].predecessors.end());
    }
    keys[head].push_back(position[head]);
  }
  std::ranges::sort(order, [&](Index one, Index other) { return keys[one] < keys[other]; });
  for (Index at = 0; at < order.size(); ++at) nodes_[order[at]].rank = at;
}

std::uint32_t FlowGraph::rank_of(std::uint64_t address) const {
  const auto found = index_of_.find(address);
  return found == index_of_.end() ? std::numeric_limits<std::uint32_t>::max() : nodes_[found->second].rank;
}

bool FlowGraph::may_reach(std::uint64_t address, std::uint64_t return_address) {
  const auto from = index_of_.find(address), call = calls_.find(return_address);
  if (from == index_of_.end() || call == calls_.end()) return true;
  const auto [found, is_new] = reaching_.try_emplace(return_address, nodes_.size());
  std::vector<bool>& reaches = found->second;
  if (is_new) {
    std::vector<Index> open = computed_jumps_;
    open.push_back(call->second);
    while (!open.empty()) {
      const Index index = open.back();
      open.pop_back();
      if (reaches[index]) continue;
      reaches[index] = true;
      open.insert(open.end(), nodes_[index].predecessors.begin(), nodes_[index].predecessors.end());
    }
  }
  return reaches[from->second];
}

}  // namespace truelap::machine_code
