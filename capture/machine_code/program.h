#pragma once

#include <map>
#include <unordered_map>

#include "capture/machine_code/code.h"
#include "capture/machine_code/contexts.h"
#include "capture/machine_code/memory.h"
#include "capture/machine_code/symbols.h"
#include "capture/machine_code/uses.h"

namespace truelap::machine_code {

/// Decoding an instruction takes as long as following this many.
constexpr std::int64_t decoding_cost = 25;

/// What all the walks through one process share.
struct Program {
  explicit Program(const std::vector<std::string>& modules)
      : symbols(modules.size()), code(modules, symbols) {}

  Symbols symbols;
  Code code;
  Contexts contexts;
  Uses uses;
  /// By return address: the function that the recorded stacks show a call to reach. Null if they show
  /// several.
  std::unordered_map<Address, Function*, AddressHash> recorded_callees;
  /// The global variables in which some strand left a read, with the token that stands for it in other
  /// strands.
  std::map<Location, Token> shared;
  /// In instructions followed, or their like.
  std::int64_t work = 0;

  /// With decoding, which no single walk is charged for, since later ones profit from it.
  std::int64_t all_work() const { return work + decoding_cost * code.decoded(); }
};

}  // namespace truelap::machine_code
