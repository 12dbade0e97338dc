#include "core/model/packed_ints.h"

#include <algorithm>
#include <bit>

namespace truelap {

static_assert(std::endian::native == std::endian::little);

void PackedInts::append(std::span<const std::int64_t> values, Trend trend) {
  for (std::size_t first = 0; first < values.size(); first += block_size)
    add_block(values.subspan(first, std::min(block_size, values.size() - first)), trend);
}

void PackedInts::add_block(std::span<const std::int64_t> values, Trend trend) {
  const std::int64_t steps = std::max<std::int64_t>(std::ssize(values) - 1, 1);
  const std::int64_t slope =
      trend == Trend::level ? 0
                            : std::clamp<std::int64_t>((values.back() - values.front() + steps / 2) / steps,
                                                       0, (1 << slope_bits) - 1);
  std::int64_t least = values.front(), greatest = least;
  // Half of all blocks hold one value, which this finds out far sooner than the loop would.
  if (!std::equal(values.begin() + 1, values.end(), values.begin())) {
    for (std::int64_t line = 0; const std::int64_t value : values) {
      least = std::min(least, value - line);
      greatest = std::max(greatest, value - line);
      line += slope;
    }
  }
  const unsigned bits = std::bit_width(static_cast<std::uint64_t>(greatest - least));
  const std::size_t first = words_.size() - !words_.empty();
  blocks_.push_back({least, static_cast<std::uint32_t>(first), bits, static_cast<std::uint32_t>(slope)});
  words_.resize(first + (values.size() * bits + 63) / 64 + 1);
  if (bits == 0) return;

  char* out = reinterpret_cast<char*>(words_.data() + first);
  std::uint64_t word = 0;
  unsigned filled = 0;
  for (std::int64_t line = least; const std::int64_t value : values) {
    word |= static_cast<std::uint64_t>(value - line) << filled;
    line += slope;
    filled += bits;
    std::memcpy(out, &word, sizeof word);
    out += filled / 8;
    word = filled == 64 ? 0 : word >> (filled / 8 * 8);
    filled %= 8;
  }
}

void PackedInts::unpack(std::size_t first, std::span<std::int64_t> values) const {
  const Block block = blocks_[first / block_size];
  if (block.bits == 0 && block.slope == 0) return std::fill(values.begin(), values.end(), block.base);
  const std::uint64_t* words = words_.data();
  for (std::size_t place = first % block_size; std::int64_t & value : values)
    value = value_in(block, words, place++);
}

void PackedInts::shrink_to_fit() {
  blocks_.shrink_to_fit();
  words_.shrink_to_fit();
}

}  // namespace truelap
