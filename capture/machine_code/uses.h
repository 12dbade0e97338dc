// What becomes of the differences made at each place. That tells a stopwatch from a timeout.
#pragma once

#include <unordered_map>
#include <utility>

#include "capture/machine_code/value.h"

namespace truelap::machine_code {

class Uses {
 public:
  void note_compared(const Value& value) {
    if (value.place()) leader(value.place()).compared = true;
  }
  /// Stored, summed, printed or passed on.
  void note_kept(const Value& value) {
    if (value.place()) leader(value.place()).kept = true;
  }

  /// For places that subtract parts of the same reads, such as seconds and their fraction.
  void unite(PlaceId one, PlaceId other) {
    Use &first = leader(one), &second = leader(other);
    if (&first == &second) return;
    first.compared = first.compared || second.compared;
    first.kept = first.kept || second.kept;
    second.follows = &first;
  }

  bool is_only_compared(PlaceId place) { return leader(place).compared && !leader(place).kept; }

 private:
  struct Use {
    Use* follows = nullptr;
    bool compared = false;
    bool kept = false;
  };

  Use& leader(PlaceId place) {
    Use* use = &uses_[place];
    while (use->follows) use = use->follows;
    return *use;
  }

  std::unordered_map<PlaceId, Use> uses_;
};

}  // namespace truelap::machine_code
