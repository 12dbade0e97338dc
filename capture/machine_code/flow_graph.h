// The jumps within one function, found without running it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "capture/machine_code/elf_image.h"
#include "capture/machine_code/instruction.h"

namespace truelap::machine_code {

class FlowGraph {
 public:
  /// Also takes in the parts that the compiler moved out of `extent` as cold.
  FlowGraph(const ElfImage& image, Extent extent,
            const std::function<const Instruction&(std::uint64_t)>& decode);

  /// An instruction ranks after those that lead to it, and a loop before what follows it, so a walk in
  /// this order repeats little. One that is not in the graph ranks last.
  std::uint32_t rank_of(std::uint64_t address) const;
  /// Whether some path leads from `address` to the call that returns to `return_address`. True if in doubt.
  bool may_reach(std::uint64_t address, std::uint64_t return_address);
  /// What no plain jump reaches, in a function that has a computed one.
  const std::vector<std::uint64_t>& cases() const { return cases_; }
  std::size_t size() const { return nodes_.size(); }

 private:
  using Index = std::uint32_t;
  struct Node {
    std::vector<Index> successors;
    std::vector<Index> predecessors;
    std::uint32_t rank = 0;
  };

  std::vector<Index> reverse_postorder() const;
  void rank();

  std::vector<Node> nodes_;
  std::unordered_map<std::uint64_t, Index> index_of_;
  std::unordered_map<std::uint64_t, Index> calls_;  ///< By return address.
  std::vector<Index> computed_jumps_;
  std::vector<std::uint64_t> cases_;
  std::map<std::uint64_t, std::vector<bool>> reaching_;
};

}  // namespace truelap::machine_code
