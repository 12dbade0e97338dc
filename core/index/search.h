#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/index/timeline.h"

namespace truelap::index {

/// The operations, API calls and NVTX ranges whose names contain some text, in either letter case.
class Search {
 public:
  /// O(n), but it reads no page. `timeline` must outlive it.
  Search(const Timeline& timeline, std::string_view text);
  /// The launches of one kernel with one shape.
  Search(const Timeline& timeline, WorkId work);

  std::uint64_t count() const { return count_; }
  bool matches(Mark mark, std::uint32_t id) const;

  /// The match that follows `from` in order of start (or precedes it), going round at the ends. `from` need
  /// not be a match.
  std::optional<Item> next(const Item& from, bool backwards) const;

 private:
  template <class Visit>
  void for_each_table(Visit visit) const;
  void count_matches();

  const Timeline* timeline_;
  std::vector<char> works_;
  std::vector<char> apis_;
  std::vector<char> names_;
  std::uint64_t count_ = 0;
};

}  // namespace truelap::index
