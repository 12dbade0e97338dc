#include "core/import/open_file.h"
#include "core/model/error.h"
#include "tests/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace truelap;
  try {
    importers::open_file(fuzz_file({reinterpret_cast<const char*>(data), size}));
  } catch (const Error&) {
  }
  return 0;
}
