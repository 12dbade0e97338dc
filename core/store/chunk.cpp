#include "core/store/chunk.h"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/model/error.h"

namespace truelap::store {
namespace {

static_assert(std::endian::native == std::endian::little);

struct ChunkHeader {
  std::int64_t id = 0;     ///< Under the checksum, so that a chunk in the wrong place is found out.
  std::uint64_t base = 0;  ///< What the first delta is taken from.
};

template <class Value>
Value value_at(const std::byte* values, std::size_t row) {
  Value value;
  std::memcpy(&value, values + row * sizeof value, sizeof value);
  return value;
}

template <class Visit>
void with_type_of_width(std::size_t width, Visit visit) {
  switch (width) {
    case 1: return visit(std::uint8_t{});
    case 2: return visit(std::uint16_t{});
    case 4: return visit(std::uint32_t{});
    default: return visit(std::uint64_t{});
  }
}

/// Zigzag coding: small numbers of either sign, `no_id` among them, get small codes.
template <class Value>
Value to_code(Value value) {
  return static_cast<Value>(value << 1) ^ static_cast<Value>(0 - (value >> (8 * sizeof value - 1)));
}
template <class Value>
Value from_code(Value code) {
  return static_cast<Value>(code >> 1) ^ static_cast<Value>(0 - (code & 1));
}

template <class Value, std::size_t Planes>
void decode_planes(const ChunkShape& shape, std::size_t planes, const std::uint8_t* bytes, Value previous,
                   std::byte* values, const std::byte* starts) {
  if constexpr (Planes > 0) {
    if (planes < Planes)
      return decode_planes<Value, Planes - 1>(shape, planes, bytes, previous, values, starts);
  }
  const std::size_t rows = shape.rows;
  const auto each_row = [=](auto restore) {
    for (std::size_t row = 0; row < rows; ++row) {
      const Value code = [&]<std::size_t... Plane>(std::index_sequence<Plane...>) {
        return static_cast<Value>((Value{0} | ... | (Value{bytes[Plane * rows + row]} << (8 * Plane))));
      }
      (std::make_index_sequence<Planes>());
      const auto value = static_cast<Value>(restore(from_code(code), row));
      std::memcpy(values + row * sizeof value, &value, sizeof value);
    }
  };
  switch (shape.coding) {
    case Coding::plain: return each_row([](Value value, std::size_t) { return value; });
    case Coding::delta:
      return each_row([previous](Value step, std::size_t) mutable { return previous += step; });
    case Coding::length:
      return each_row(
          [starts](Value length, std::size_t row) { return value_at<Value>(starts, row) + length; });
  }
}

}  // namespace

ChunkEncoder::ChunkEncoder() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
}

std::string ChunkEncoder::encode(const ChunkShape& shape, const std::byte* values, const std::byte* starts) {
  ChunkHeader header{.id = shape.id};
  std::uint64_t used_bits = 0;
  codes_.resize(shape.rows);
  with_type_of_width(shape.width, [&]<class Value>(Value reference) {
    if (shape.coding == Coding::delta) header.base = reference = value_at<Value>(values, 0);
    for (std::size_t row = 0; row < shape.rows; ++row) {
      const auto value = value_at<Value>(values, row);
      if (shape.coding == Coding::length) reference = value_at<Value>(starts, row);
      used_bits |= codes_[row] = to_code(static_cast<Value>(value - reference));
      if (shape.coding == Coding::delta) reference = value;
    }
  });
  const std::size_t planes = (std::bit_width(used_bits) + 7) / 8;

  std::string chunk(ZSTD_compressBound(sizeof header) + planes * ZSTD_compressBound(shape.rows), '\0');
  ZSTD_outBuffer out{chunk.data(), chunk.size(), 0};
  const auto compress = [&](const void* data, std::size_t size, ZSTD_EndDirective then) {
    ZSTD_inBuffer in{data, size, 0};
    const std::size_t left = ZSTD_compressStream2(context_.get(), &out, &in, then);
    if (left != 0) throw Error(fmt::format("compression failed: {}", ZSTD_getErrorName(left)));
  };
  ZSTD_CCtx_setPledgedSrcSize(context_.get(), sizeof header + planes * shape.rows);
  compress(&header, sizeof header, ZSTD_e_flush);
  plane_.resize(shape.rows);
  for (std::size_t plane = 0; plane < planes; ++plane) {
    std::transform(codes_.begin(), codes_.end(), plane_.begin(),
                   [plane](std::uint64_t code) { return static_cast<std::uint8_t>(code >> (8 * plane)); });
    // A flush ends the block, which gives each plane an entropy table of its own.
    compress(plane_.data(), plane_.size(), ZSTD_e_flush);
  }
  compress(nullptr, 0, ZSTD_e_end);
  chunk.resize(out.pos);
  return chunk;
}

ChunkDecoder::ChunkDecoder() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) throw std::bad_alloc();
}

void ChunkDecoder::decode(const ChunkShape& shape, std::string_view chunk, std::byte* values,
                          const std::byte* starts) {
  const auto damaged = [&shape](std::string_view why) {
    return Error(fmt::format("it is damaged (chunk {}: {})", shape.id, why));
  };
  const std::size_t frame_size = ZSTD_findFrameCompressedSize(chunk.data(), chunk.size());
  if (ZSTD_isError(frame_size)) throw damaged(ZSTD_getErrorName(frame_size));
  constexpr char has_checksum = 4;  // In the frame header's descriptor (RFC 8878, 3.1.1.1.1).
  if ((chunk[4] & has_checksum) == 0) throw damaged("it has no checksum");

  ChunkHeader header;
  content_.resize(sizeof header + shape.rows * shape.width);
  const std::size_t size =
      ZSTD_decompressDCtx(context_.get(), content_.data(), content_.size(), chunk.data(), frame_size);
  if (ZSTD_isError(size)) throw damaged(ZSTD_getErrorName(size));
  if (size < sizeof header || (size - sizeof header) % shape.rows != 0) throw damaged("wrong number of rows");
  std::memcpy(&header, content_.data(), sizeof header);
  if (header.id != shape.id) throw damaged("it belongs elsewhere");

  with_type_of_width(shape.width, [&]<class Value>(Value) {
    decode_planes<Value, sizeof(Value)>(shape, (size - sizeof header) / shape.rows,
                                        content_.data() + sizeof header, static_cast<Value>(header.base),
                                        values, starts);
  });
}

}  // namespace truelap::store
