#include "core/model/packed_ints.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/model/bulk_store.h"

namespace truelap {

namespace {

static_assert(std::endian::native == std::endian::little);

// Eight values fill a whole number of bytes, so within such a group every shift is known when compiling.
constexpr std::size_t group = 8;
constexpr unsigned most_bits = 57;

template <unsigned Bits>
struct Groups {
  static void pack(std::span<const std::int64_t> values, std::int64_t line, std::int64_t slope,
                   std::byte* out) {
    for (std::size_t first = 0; first < values.size(); first += group, out += Bits) {
      std::array<std::uint64_t, group> words{};
#pragma GCC unroll 8
      for (std::size_t at = 0; at < group; ++at, line += slope) {
        const auto height = static_cast<std::uint64_t>(values[first + at] - line);
        words[at * Bits / 64] |= height << at * Bits % 64;
        if (at * Bits % 64 + Bits > 64) words[at * Bits / 64 + 1] |= height >> (64 - at * Bits % 64) % 64;
      }
      std::memcpy(out, words.data(), (Bits + 7) / 8 * 8);
    }
  }

  static void unpack(const std::byte* in, std::int64_t line, std::int64_t slope, std::int64_t* values,
                     std::size_t count) {
    for (std::size_t first = 0; first < count; first += group, in += Bits) {
#pragma GCC unroll 8
      for (std::size_t at = 0; at < group; ++at, line += slope) {
        std::uint64_t word = 0;
        std::memcpy(&word, in + at * Bits / 8, sizeof word);
        values[first + at] = line + static_cast<std::int64_t>(word >> at * Bits % 8 & ~(UINT64_MAX << Bits));
      }
    }
  }
};

constexpr auto groups_by_bits = []<unsigned... Bits>(std::integer_sequence<unsigned, Bits...>) {
  return std::array{std::pair(&Groups<Bits>::pack, &Groups<Bits>::unpack)...};
}
(std::make_integer_sequence<unsigned, most_bits + 1>());

}  // namespace

PackedInts::PackedInts(std::span<const std::int64_t> values, Trend trend) {
  const std::size_t blocks = (values.size() + block_size - 1) / block_size;
  std::size_t size = blocks * sizeof(Block);
  const auto all = std::make_unique_for_overwrite<std::byte[]>(size + values.size_bytes() +
                                                               (group + 1) * sizeof(std::uint64_t));
  for (std::size_t number = 0; number < blocks; ++number) {
    const auto some =
        values.subspan(number * block_size, std::min(block_size, values.size() - number * block_size));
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
  const auto pack = groups_by_bits[block.bits].first;
  const std::size_t whole = values.size() / group * group;
  pack(values.first(whole), block.base, block.slope, out);
  if (whole == values.size()) return;
  // What fills the last group spoils only the bits after the last value's.
  std::array<std::int64_t, group> last;
  last.fill(values.back());
  std::ranges::copy(values.subspan(whole), last.begin());
  pack(last, block.base + static_cast<std::int64_t>(whole * block.slope), block.slope,
       out + whole / group * block.bits);
}

void PackedInts::unpack(std::size_t first, std::span<std::int64_t> values) const {
  const Block from = block(first / block_size);
  if (from.bits == 0 && from.slope == 0) return std::fill(values.begin(), values.end(), from.base);
  const std::size_t place = first % block_size, whole = place == 0 ? values.size() / group * group : 0;
  groups_by_bits[from.bits].second(bytes_.get() + from.first_byte, from.base, from.slope, values.data(),
                                   whole);
  for (std::size_t at = whole; at < values.size(); ++at)
    values[at] = value_in(from, bytes_.get(), place + at);
}

}  // namespace truelap
