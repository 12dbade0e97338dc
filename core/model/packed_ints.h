#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>

namespace truelap {

/// Integers that take few bits where neighbours are alike, and are still read one at a time in O(1). Each
/// block holds their heights over a line, in as many bits as the greatest needs. They never change, and are
/// kept in the `bulk_store()`.
class PackedInts {
 public:
  static constexpr std::size_t block_size = 256;
  /// Whether the line follows the values, which saves bits if they mostly rise.
  enum class Trend : std::uint8_t { level, rising };

  PackedInts() = default;
  /// No two values may be over 2^56 apart, as no two times are.
  PackedInts(std::span<const std::int64_t> values, Trend trend);

  [[gnu::always_inline]] std::int64_t operator[](std::size_t index) const {
    return value_in(block(index / block_size), bytes_.get(), index % block_size);
  }

  /// Those from `first` on, which must all be in one block. A few times faster than reading each.
  void unpack(std::size_t first, std::span<std::int64_t> values) const;

  std::size_t bytes() const { return size_; }
  std::size_t heap_bytes() const { return is_on_heap_ ? size_ : 0; }

 private:
  static constexpr unsigned slope_bits = 24;
  struct Block {
    std::int64_t base;
    std::uint32_t first_byte;
    std::uint32_t bits : 8;
    std::uint32_t slope : slope_bits;
  };

  [[gnu::always_inline]] Block block(std::size_t number) const {
    Block found;
    std::memcpy(&found, bytes_.get() + number * sizeof found, sizeof found);
    return found;
  }
  [[gnu::always_inline]] static std::int64_t value_in(const Block& block, const std::byte* bytes,
                                                      std::size_t place) {
    const std::size_t bit = place * block.bits;
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + block.first_byte + bit / 8, sizeof word);
    return block.base +
           static_cast<std::int64_t>(place * block.slope + (word >> bit % 8 & ~(UINT64_MAX << block.bits)));
  }
  static Block fit(std::span<const std::int64_t> values, Trend trend);
  static void write(const Block& block, std::span<const std::int64_t> values, std::byte* out);

  /// The blocks, then their bits, then eight bytes to spare, since a read takes that many.
  std::shared_ptr<const std::byte> bytes_;
  std::uint32_t size_ = 0;
  bool is_on_heap_ = true;
};

}  // namespace truelap
