#pragma once

#include <cstring>

#include "core/model/bulk_store.h"

namespace truelap {

/// A list of plain values that grows at its end, and is kept in the `bulk_store()`. For what does not pack.
template <class Value>
class BulkList {
 public:
  static_assert(std::is_trivially_copyable_v<Value>);

  void push_back(const Value& value) {
    recent_.push_back(value);
    if (recent_.size() < piece_size) return;
    pieces_.push_back(bulk_store().keep(std::as_bytes(std::span(recent_))).bytes);
    recent_.clear();
  }

  std::size_t size() const { return pieces_.size() * piece_size + recent_.size(); }
  [[gnu::always_inline]] Value operator[](std::size_t place) const {
    if (place / piece_size == pieces_.size()) return recent_[place % piece_size];
    Value value;
    std::memcpy(&value, pieces_[place / piece_size].get() + place % piece_size * sizeof value, sizeof value);
    return value;
  }

 private:
  static constexpr std::size_t piece_size = 4096;

  std::vector<std::shared_ptr<const std::byte>> pieces_;
  std::vector<Value> recent_;
};

}  // namespace truelap
