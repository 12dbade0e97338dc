#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace truelap {

/// Integers that take few bits where neighbours are alike, and are still read one at a time in O(1). Each
/// block holds their heights over a line, in as many bits as the greatest needs.
class PackedInts {
 public:
  static constexpr std::size_t block_size = 256;
  /// Whether the line follows the values, which saves bits if they mostly rise.
  enum class Trend : std::uint8_t { level, rising };

  /// Any but the last call must add whole blocks. No two values may be over 2^56 apart, as no two times are.
  void append(std::span<const std::int64_t> values, Trend trend);
  void shrink_to_fit();

  [[gnu::always_inline]] std::int64_t operator[](std::size_t index) const {
    return value_in(blocks_[index / block_size], words_.data(), index % block_size);
  }

  /// Those from `first` on, which must all be in one block. A few times faster than reading each.
  void unpack(std::size_t first, std::span<std::int64_t> values) const;

  std::size_t bytes() const { return blocks_.size() * sizeof(Block) + words_.size() * sizeof words_[0]; }

 private:
  static constexpr unsigned slope_bits = 24;
  struct Block {
    std::int64_t base;
    std::uint32_t first_word;
    std::uint32_t bits : 8;
    std::uint32_t slope : slope_bits;
  };

  [[gnu::always_inline]] static std::int64_t value_in(const Block& block, const std::uint64_t* words,
                                                      std::size_t place) {
    const std::size_t bit = place * block.bits;
    std::uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const char*>(words + block.first_word) + bit / 8, sizeof word);
    return block.base +
           static_cast<std::int64_t>(place * block.slope + (word >> bit % 8 & ~(UINT64_MAX << block.bits)));
  }
  void add_block(std::span<const std::int64_t> values, Trend trend);

  std::vector<Block> blocks_;
  std::vector<std::uint64_t> words_;  ///< With one to spare at the end, since a read takes eight bytes.
};

}  // namespace truelap
