#include "capture/machine_code/state.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

namespace truelap::machine_code {
namespace {

/// A compiler may give each path its own copy of one subtraction. Voids the places at which the two paths
/// pair one stop with different starts.
void void_rivals(const std::vector<Sighting>& mine, const std::vector<Sighting>& theirs,
                 std::vector<Sighting>& both) {
  if (both.size() == mine.size() || both.size() == theirs.size()) return;
  const auto only_in = [](const std::vector<Sighting>& these, const std::vector<Sighting>& those) {
    std::set<std::pair<Token, Token>> pairs;
    for (const Sighting& one : those) pairs.emplace(one.start, one.stop);
    std::multimap<Token, PlaceId> places_by_stop;
    for (const Sighting& one : these) {
      if (one.start != 0 && !pairs.contains({one.start, one.stop}))
        places_by_stop.emplace(one.stop, one.place);
    }
    return places_by_stop;
  };
  const auto left = only_in(mine, theirs), right = only_in(theirs, mine);
  for (const auto* side : {&left, &right}) {
    for (const auto& [stop, place] : *side) {
      const auto at = std::ranges::lower_bound(both, Sighting{place});
      if (left.contains(stop) && right.contains(stop) && *at != Sighting{place}) both.insert(at, {place});
    }
  }
}

}  // namespace

const std::vector<Sighting>& Sightings::all() const {
  static const std::vector<Sighting> none;
  return all_ ? *all_ : none;
}

void Sightings::add(const Sighting& sighting) {
  if (std::binary_search(all().begin(), all().end(), sighting)) return;
  std::vector<Sighting> more = all();
  more.insert(std::lower_bound(more.begin(), more.end(), sighting), sighting);
  all_ = std::make_shared<const std::vector<Sighting>>(std::move(more));
}

bool Sightings::join(const Sightings& other) {
  if (all_ == other.all_ || !other.all_) return false;
  const std::vector<Sighting>&mine = all(), &theirs = other.all();
  std::vector<Sighting> both;
  for (auto one = mine.begin(), two = theirs.begin(); one != mine.end() || two != theirs.end();) {
    const PlaceId place = one == mine.end()     ? two->place
                          : two == theirs.end() ? one->place
                                                : std::min(one->place, two->place);
    const auto is_elsewhere = [&](const Sighting& sighting) { return sighting.place != place; };
    const auto one_end = std::find_if(one, mine.end(), is_elsewhere),
               two_end = std::find_if(two, theirs.end(), is_elsewhere);
    const std::ptrdiff_t before = std::ssize(both);
    std::set_union(one, one_end, two, two_end, std::back_inserter(both));
    const bool disagree = std::ssize(both) - before > std::max(one_end - one, two_end - two);
    if (disagree && place && both[before].stop) both.insert(both.begin() + before, {place});
    one = one_end;
    two = two_end;
  }
  void_rivals(mine, theirs, both);
  if (both == mine) return false;
  all_ = both == theirs ? other.all_ : std::make_shared<const std::vector<Sighting>>(std::move(both));
  return true;
}

void State::forget_scratch() {
  std::fill(registers.begin() + registers::first_scratch, registers.end(), Value{});
  flags = {};
  // Where they share a register, the result is the next call's argument as it stands.
  unread.reset().set(registers::result, registers::result == registers::first_argument);
}

bool State::join(const State& other) {
  bool changed = false;
  const auto join_value = [&](Value& mine, const Value& theirs) {
    if (mine == theirs) return;
    const Value both = joined(mine, theirs);
    changed = changed || both != mine;
    mine = both;
  };
  for (std::size_t which = 0; which < registers.size(); ++which)
    join_value(registers[which], other.registers[which]);
  join_value(flags.left, other.flags.left);
  join_value(flags.right, other.flags.right);
  flags.signed_only = flags.signed_only || other.flags.signed_only;
  unread |= other.unread;
  changed = memory.join(other.memory) || changed;
  return sightings.join(other.sightings) || changed;
}

}  // namespace truelap::machine_code
