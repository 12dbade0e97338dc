// Rows that never change once made, so that copying a result copies none of them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace truelap {

template <class Row>
class SharedRows {
 public:
  SharedRows() : SharedRows(std::vector<Row>()) {}
  explicit SharedRows(std::vector<Row> rows)
      : rows_(std::make_shared<const std::vector<Row>>(std::move(rows))) {}

  std::uint32_t size() const { return static_cast<std::uint32_t>(rows_->size()); }
  bool empty() const { return rows_->empty(); }
  const Row& operator[](std::size_t index) const { return (*rows_)[index]; }
  auto begin() const { return rows_->begin(); }
  auto end() const { return rows_->end(); }

 private:
  std::shared_ptr<const std::vector<Row>> rows_;
};

/// An earlier stage's rows, each with the `Part` that a later stage found of it. `Row` derives from both.
/// Like a ColumnTable, it gives rows by value, and once inlined loads only the members that are used.
template <class Row, class EarlierRows, class Part>
class JoinedRows {
 public:
  JoinedRows() = default;
  JoinedRows(EarlierRows earlier, std::vector<Part> parts)
      : earlier_(std::move(earlier)), parts_(std::move(parts)) {}

  std::uint32_t size() const { return parts_.size(); }
  bool empty() const { return parts_.empty(); }
  [[gnu::always_inline]] Row operator[](std::size_t index) const { return {earlier_[index], parts_[index]}; }

 private:
  EarlierRows earlier_;
  SharedRows<Part> parts_;
};

}  // namespace truelap
