#include "core/model/packed_ints.h"

#include <algorithm>
#include <bit>

#include "core/model/bulk_store.h"

namespace truelap {

static_assert(std::endian::native == std::endian::little);

PackedInts::PackedInts(std::span<const std::int64_t> values, Trend trend) {
  const std::size_t blocks = (values.size() + block_size - 1) / block_size;
  std::size_t size = blocks * sizeof(Block);
  const auto all = std::make_unique_for_overwrite<std::byte[]>(size + values.size_bytes() + sizeof(std::uint64_t));
  for (std::size_t number = 0; number < blocks; ++number) {
    const auto some = values.subspan(number * block_size, std::min(block_size, values.size() - number * block_size));
    Block fitted = fit(some, trend);
    // A block with no bits reads some all the same, and its own are at hand.
    fitted.first_byte = static_cast<std::uint32_t>(fitted.bits > 0 ? size : number * sizeof fitted);
    std::memcpy(&all[number * sizeof fitted], &fitted, sizeof fitted);
    if (fitted.bits > 0) write(fitted, some, &all[size]);
    size += (some.size() * fitted.bits + 7) / 8;
  }
  std::fill_n(&all[size], sizeof(std::uint64_t), std::byte{});
  size_ = static_cast<std::uint32_t>(size + sizeof(std::uint64_t));
  BulkStore::Kept kept = bulk_store().keep({all.get(), size_});
  bytes_ = std::move(kept.bytes);
  is_on_heap_ = kept.is_on_heap;
}

PackedInts::Block PackedInts::fit(std::span<const std::int64_t> values, Trend trend) {
  // Half of all blocks hold one value, which this finds out far sooner than the loop would.
  if (std::equal(values.begin() + 1, values.end(), values.begin())) return {values.front(), 0, 0, 0};
  const std::int64_t steps = std::ssize(values) - 1;
  const std::int64_t slope =
      trend == Trend::level ? 0
                            : std::clamp<std::int64_t>((values.back() - values.front() + steps / 2) / steps,
                                                       0, (1 << slope_bits) - 1);
  std::int64_t least = values.front(), greatest = least;
  for (std::int64_t line = 0; const std::int64_t value : values) {
    least = std::min(least, value - line);
    greatest = std::max(greatest, value - line);
    line += slope;
  }
  const unsigned bits = std::bit_width(static_cast<std::uint64_t>(greatest - least));
  return {least, 0, bits, static_cast<std::uint32_t>(slope)};
}

void PackedInts::write(const Block& block, std::span<const std::int64_t> values, std::byte* out) {
  const unsigned bits = block.bits;
  const std::int64_t slope = block.slope;
  std::uint64_t word = 0;
  unsigned filled = 0;
  for (std::int64_t line = block.base; const std::int64_t value : values) {
    const auto height = static_cast<std::uint64_t>(value - line);
    line += slope;
    word |= height << filled;
    if ((filled += bits) < 64) continue;
    std::memcpy(out, &word, sizeof word);
    out += sizeof word;
    filled -= 64;
    word = height >> (bits - filled);
  }
  std::memcpy(out, &word, sizeof word);
}

void PackedInts::unpack(std::size_t first, std::span<std::int64_t> values) const {
  const Block from = block(first / block_size);
  if (from.bits == 0 && from.slope == 0) return std::fill(values.begin(), values.end(), from.base);
  const std::byte* bytes = bytes_.get();
  for (std::size_t place = first % block_size; std::int64_t & value : values)
    value = value_in(from, bytes, place++);
}

}  // namespace truelap
