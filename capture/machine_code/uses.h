// What becomes of the differences made at each place. That tells a stopwatch from a timeout, and from a clock
// that counts from an origin of its own.
#pragma once

#include <unordered_map>

#include "capture/machine_code/value.h"

namespace truelap::machine_code {

class Uses {
 public:
  void note_compared(const Value& value) { note(value, compared); }
  /// Stored, summed or passed on.
  void note_kept(const Value& value) { note(value, kept); }
  void note_printed(const Value& value) { note(value, printed); }
  /// Subtracted from a constant, or from another time since the same origin, or the reverse.
  void note_rebased(const Value& value) { note(value, rebased); }

  /// For places that subtract parts of the same reads, such as seconds and their fraction.
  void unite(PlaceId one, PlaceId other) {
    Place &first = leader(one), &second = leader(other);
    if (&first == &second) return;
    first.uses |= second.uses;
    second.follows = &first;
  }

  bool is_stopwatch(PlaceId place) {
    const unsigned uses = leader(place).uses;
    return uses & printed || (uses != compared && !(uses & rebased));
  }

 private:
  enum Use : unsigned { compared = 1, kept = 2, printed = 4, rebased = 8 };
  struct Place {
    Place* follows = nullptr;
    unsigned uses = 0;
  };

  void note(const Value& value, Use use) {
    if (value.place()) leader(value.place()).uses |= use;
  }

  Place& leader(PlaceId id) {
    Place* place = &places_[id];
    while (place->follows) place = place->follows;
    return *place;
  }

  std::unordered_map<PlaceId, Place> places_;
};

}  // namespace truelap::machine_code
