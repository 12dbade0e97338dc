#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace truelap::importers {

/// A file read from start to end, unpacked if it is gzipped, in UTF-8 with no byte-order mark.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// Up to the first 64 KiB. Looking does not consume them.
  std::string_view head() const { return std::string_view(head_).substr(0, head_bytes); }
  /// Appends up to `most` bytes; false at the end. Throws Error for a broken or runaway gzip stream.
  bool read(std::string& into, std::size_t most);
  /// The rest, with every kind of line end as "\n".
  std::string read_text();

  bool is_gzipped() const;
  double fraction_read() const;

 private:
  static constexpr std::size_t head_bytes = 64 << 10;

  void read_rest(std::string& into);

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::int64_t size_ = 0;
  std::string head_;
  std::size_t head_unread_ = 0;
};

}  // namespace truelap::importers
