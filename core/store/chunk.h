#pragma once

// The coding of one run of values of one column. docs/files.md describes the bytes.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace truelap::store {

/// A column's chunk stays within a core's cache while it is decoded.
constexpr std::size_t chunk_rows = 65'536;

enum class Coding : std::uint8_t {
  plain,
  delta,   ///< Less the value in the row before.
  length,  ///< Less the same row's start.
};

/// Values are integers of 1, 2, 4 or 8 bytes; differences wrap round at that width.
struct ChunkShape {
  std::int64_t id = 0;
  Coding coding = Coding::plain;
  std::size_t width = 0;
  std::size_t rows = 0;
};

class ChunkEncoder {
 public:
  ChunkEncoder();
  /// `starts` is read for Coding::length only.
  std::string encode(const ChunkShape& shape, const std::byte* values, const std::byte* starts);

 private:
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  std::vector<std::uint64_t> codes_;
  std::vector<std::uint8_t> plane_;
};

class ChunkDecoder {
 public:
  ChunkDecoder();
  /// Throws Error unless `chunk` is intact and has this shape.
  void decode(const ChunkShape& shape, std::string_view chunk, std::byte* values, const std::byte* starts);

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  std::vector<std::uint8_t> content_;
};

}  // namespace truelap::store
