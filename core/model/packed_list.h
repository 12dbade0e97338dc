#pragma once

#include <iterator>

#include <algorithm>
#include <array>
#include "core/model/packed_ints.h"
#include "core/model/table.h"

namespace truelap {

/// A list of integers that grows at its end, in a few bits each if neighbours are alike.
template <class Value, PackedInts::Trend Trend>
class PackedList {
 public:
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Value;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const PackedList* list, std::size_t place) : list_(list), place_(place) {}
    Value operator*() const { return (*list_)[place_]; }
    Iterator& operator++() { return ++place_, *this; }
    Iterator operator++(int) { return {list_, place_++}; }
    bool operator==(const Iterator&) const = default;

   private:
    const PackedList* list_ = nullptr;
    std::size_t place_ = 0;
  };

  /// Some neighbours in a list, which must outlive it.
  class Part {
   public:
    Part(const PackedList& list, std::size_t first, std::size_t end)
        : list_(&list), first_(first), end_(end) {}
    std::size_t size() const { return end_ - first_; }
    bool empty() const { return first_ == end_; }
    Value operator[](std::size_t place) const { return (*list_)[first_ + place]; }
    Value front() const { return (*list_)[first_]; }
    Value back() const { return (*list_)[end_ - 1]; }
    /// The last `count`, or all.
    Part last(std::size_t count) const { return {*list_, end_ - std::min(size(), count), end_}; }
    Iterator begin() const { return {list_, first_}; }
    Iterator end() const { return {list_, end_}; }

   private:
    const PackedList* list_;
    std::size_t first_;
    std::size_t end_;
  };

  [[gnu::always_inline]] void push_back(Value value) {
    if (size_ - packed_size_ == recent_.size()) [[unlikely]]
      make_room();
    recent_[size_++ - packed_size_] = value;
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size() == 0; }
  [[gnu::always_inline]] Value operator[](std::size_t place) const {
    return static_cast<Value>(place < packed_size_ ? pieces_[place / piece_size][place % piece_size]
                                                   : recent_[place - packed_size_]);
  }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

  /// Reads a list several times faster, if one place is near the last.
  class Reader {
   public:
    explicit Reader(const PackedList& list) : list_(list) {}
    [[gnu::always_inline]] Value operator[](std::size_t place) {
      if (place / PackedInts::block_size != block_) [[unlikely]]
        unpack(place / PackedInts::block_size);
      return static_cast<Value>(values_[place % PackedInts::block_size]);
    }

   private:
    [[gnu::noinline]] void unpack(std::size_t block) {
      block_ = block;
      const std::size_t first = block * PackedInts::block_size;
      if (first < list_.packed_size_)
        return list_.pieces_[first / piece_size].unpack(first % piece_size, values_);
      std::copy_n(&list_.recent_[first % piece_size], std::min(values_.size(), list_.size_ - first),
                  values_.begin());
    }

    const PackedList& list_;
    std::size_t block_ = SIZE_MAX;
    std::array<std::int64_t, PackedInts::block_size> values_;
  };

  /// In a list that never falls, the place of the first value that is at least `value`. O(log n).
  std::uint32_t place_of(Value value) const {
    if (empty() || (*this)[0] >= value) return 0;
    // A thread mostly asks near where it last did. Lists that share an entry only take longer.
    static thread_local std::array<std::uint32_t, 61> last_places{};
    std::uint32_t& last = last_places[reinterpret_cast<std::uintptr_t>(this) % last_places.size()];
    return last = place_of(value, last);
  }

  /// The same, in O(log of its distance from `near`).
  std::uint32_t place_of(Value value, std::size_t near) const {
    std::size_t first = std::min(near, size()), end = first;
    for (std::size_t step = 1; first > 0 && (*this)[first - 1] >= value; step *= 2) {
      end = first - 1;
      first -= std::min(first, step);
    }
    for (std::size_t step = 1; end < size() && (*this)[end] < value; step *= 2) {
      first = end + 1;
      end = std::min(size(), end + step);
    }
    return first_where(first, end, [&](std::size_t place) { return (*this)[place] >= value; });
  }

 private:
  static constexpr std::size_t piece_size = 16 * PackedInts::block_size;

  [[gnu::noinline]] void make_room() {
    if (recent_.size() < piece_size) return recent_.resize(std::max<std::size_t>(2 * recent_.size(), 4));
    pieces_.emplace_back(recent_, Trend);
    packed_size_ = size_;
  }

  std::vector<PackedInts> pieces_;
  std::size_t size_ = 0;
  std::size_t packed_size_ = 0;
  std::vector<std::int64_t> recent_;
};

/// The rows of a table, more or less in order.
using IdList = PackedList<std::uint32_t, PackedInts::Trend::rising>;

}  // namespace truelap
