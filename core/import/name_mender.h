// PyTorch's profiler can write raw bytes, line breaks and quotes into the name of a function or an
// annotation, which leaves its JSON invalid.
#pragma once

#include <cstdint>
#include <string>

namespace truelap::importers {

class NameMender {
 public:
  /// Takes the file piece by piece, and appends to `into` what is mended so far. An empty piece is the end.
  void pass(std::string_view piece, std::string& into);
  /// How many names were changed, at least.
  std::uint64_t mended() const { return mended_; }

 private:
  void mend_name(std::string_view name, std::string& into);

  std::string held_;
  std::uint64_t mended_ = 0;
};

}  // namespace truelap::importers
