#include <zstd.h>

#include "core/model/error.h"
#include "core/store/capture_file.h"
#include "core/store/chunk.h"
#include "tests/fuzz/fuzzing.h"

namespace truelap {
namespace {

/// No mutation of a file gets past a chunk's checksum, but anyone can write a chunk with a right one.
void decode_as_chunk(std::string_view bytes) {
  constexpr std::size_t shape_bytes = 3;
  if (bytes.size() < shape_bytes) return;
  const auto byte = [bytes](int index) { return static_cast<std::uint8_t>(bytes[index]); };
  const store::ChunkShape shape{0, static_cast<store::Coding>(byte(0) % 3), std::size_t{1} << byte(1) % 4,
                                1U + byte(2)};
  const std::string content = std::string(sizeof shape.id, '\0').append(bytes.substr(shape_bytes, 4096));
  static ZSTD_CCtx* const context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  std::string chunk(ZSTD_compressBound(content.size()), '\0');
  chunk.resize(ZSTD_compress2(context, chunk.data(), chunk.size(), content.data(), content.size()));
  const std::vector<std::byte> starts(shape.rows * shape.width, std::byte{0x7F});
  std::vector<std::byte> values(starts.size());
  std::vector<std::byte> again(starts.size());
  store::ChunkDecoder decoder;
  decoder.decode(shape, chunk, values.data(), starts.data());
  decoder.decode(shape, store::ChunkEncoder().encode(shape, values.data(), starts.data()), again.data(),
                 starts.data());
  if (again != values) std::abort();
}

}  // namespace
}  // namespace truelap

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace truelap;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    if (store::is_capture(bytes)) {
      store::load_capture(fuzz_file(bytes));
    } else {
      decode_as_chunk(bytes);
    }
  } catch (const Error&) {
  }
  return 0;
}
