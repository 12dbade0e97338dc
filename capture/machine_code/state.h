// What holds at one instruction, on every path to it from the last read.
#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <optional>
#include <vector>

#include "capture/machine_code/instruction.h"
#include "capture/machine_code/memory.h"
#include "capture/machine_code/value.h"

namespace truelap::machine_code {

/// A pair; or with no place, a `stop` that seeds a generator; or with no reads, a place whose pairs depend on
/// the path.
struct Sighting {
  PlaceId place = 0;
  Token start = 0;
  Token stop = 0;

  auto operator<=>(const Sighting&) const = default;
};

/// They travel with a path, so that those of a path that does not lead to the next read are dropped with it.
class Sightings {
 public:
  /// In order.
  const std::vector<Sighting>& all() const;
  void add(const Sighting& sighting);
  /// One path may go round a loop more often than the other. Any other disagreement voids the place.
  bool join(const Sightings& other);

 private:
  std::shared_ptr<const std::vector<Sighting>> all_;
};

struct Flags {
  Value left;
  Value right;
  bool signed_only = false;

  bool operator==(const Flags&) const = default;
};

struct State {
  std::array<Value, registers::count> registers;
  Flags flags;
  /// A bit for each register that was written and not read since. At a call, those are the
  /// arguments.
  std::bitset<registers::count> unread;
  Memory memory;
  Sightings sightings;

  bool is_unread(Register which) const { return unread[which]; }
  /// As a call that is not followed does.
  void forget_scratch();
  /// Returns whether anything changed.
  bool join(const State& other);
};

inline void join_into(std::optional<State>& all, State one) {
  if (all) {
    all->join(one);
  } else {
    all = std::move(one);
  }
}

}  // namespace truelap::machine_code
