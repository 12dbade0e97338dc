#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace truelap {

/// Ids are row numbers. This one refers to nothing.
constexpr std::uint32_t no_id = UINT32_MAX;

/// The first place in [first, end) for which `holds(place)`, or `end`. It must then hold for all later ones.
template <class Holds>
std::uint32_t first_where(std::size_t first, std::size_t end, Holds holds) {
  while (first < end) {
    const std::size_t middle = (first + end) / 2;
    if (holds(middle)) {
      end = middle;
    } else {
      first = middle + 1;
    }
  }
  return static_cast<std::uint32_t>(first);
}

namespace table_detail {
template <auto Member>
struct Column;
template <class Row, class Value, Value Row::*Member>
struct Column<Member> {
  std::vector<Value> values;
};
}  // namespace table_detail

/// Rows stored as one array per member. `table[i].start` loads that member only, once inlined.
template <class RowType, auto First, auto... Rest>
class ColumnTable : private table_detail::Column<First>, private table_detail::Column<Rest>... {
 public:
  using Row = RowType;
  static constexpr std::size_t column_count = 1 + sizeof...(Rest);

  std::uint32_t size() const { return static_cast<std::uint32_t>(column<First>().size()); }
  bool empty() const { return column<First>().empty(); }

  [[gnu::always_inline]] Row operator[](std::size_t index) const {
    Row row;
    row.*First = column<First>()[index];
    ((row.*Rest = column<Rest>()[index]), ...);
    return row;
  }

  /// Returns the new row's id.
  std::uint32_t push_back(const Row& row) {
    column<First>().push_back(row.*First);
    (column<Rest>().push_back(row.*Rest), ...);
    return size() - 1;
  }

  void set(std::size_t index, const Row& row) {
    column<First>()[index] = row.*First;
    ((column<Rest>()[index] = row.*Rest), ...);
  }

  void reserve(std::size_t rows) {
    for_each_column([rows](auto& values) { values.reserve(rows); });
  }

  template <auto Member>
  [[gnu::always_inline]] const auto& column() const {
    return table_detail::Column<Member>::values;
  }
  template <auto Member>
  [[gnu::always_inline]] auto& column() {
    return table_detail::Column<Member>::values;
  }

  /// Calls `visit(std::vector<Value>&)` for each column, in the order of the template's arguments.
  template <class Visit>
  void for_each_column(Visit visit) {
    visit(column<First>());
    (visit(column<Rest>()), ...);
  }
  template <class Visit>
  void for_each_column(Visit visit) const {
    visit(column<First>());
    (visit(column<Rest>()), ...);
  }

  bool operator==(const ColumnTable& other) const {
    return column<First>() == other.column<First>() && ((column<Rest>() == other.column<Rest>()) && ...);
  }
};

}  // namespace truelap
