#include "core/import/input_file.h"

#include <fmt/format.h>
#include <zlib.h>

#include <cstring>

#include <iconv.h>
#include "core/model/error.h"

namespace truelap::importers {
namespace {

// Real traces unpack to 10 to 40 times their size; deflate can reach 1,032 times.
constexpr std::int64_t most_unpacking = 200;
constexpr std::int64_t unpacking_allowance = 16 << 20;
constexpr std::int64_t most_text_bytes = 1 << 30;

/// Its byte-order mark says which way round it is.
std::string from_utf16(std::string bytes) {
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
  std::string text(bytes.size() / 2 * 3, '\0');
  char *from = bytes.data(), *to = text.data();
  std::size_t left = bytes.size(), room = text.size();
  iconv(converter.get(), &from, &left, &to, &room);
  if (left > 0)
    throw Error(fmt::format("its UTF-16 is damaged or cut short at byte {}", bytes.size() - left));
  text.resize(text.size() - room);
  return text;
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) : file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw Error(std::strerror(errno));
  size_ = static_cast<std::int64_t>(std::filesystem::file_size(path));
  gzbuffer(file_.get(), 64 << 10);

  while (head_.size() < head_bytes && read(head_, head_bytes - head_.size())) continue;
  if (head_.starts_with("\xEF\xBB\xBF")) head_.erase(0, 3);
  if (head_.starts_with("\xFF\xFE") || head_.starts_with("\xFE\xFF")) {
    read_rest(head_);
    head_ = from_utf16(std::move(head_));
  }
  head_unread_ = head_.size();
}

bool InputFile::read(std::string& into, std::size_t most) {
  if (head_unread_ > 0) {
    const std::size_t count = std::min(most, head_unread_);
    into.append(head_, head_.size() - head_unread_, count);
    head_unread_ -= count;
    return true;
  }
  most = std::min<std::size_t>(most, 4096 + 16 * size_);  // Spares a small file a large buffer.
  const std::size_t old_size = into.size();
  into.resize(old_size + most);
  const int count = gzread(file_.get(), into.data() + old_size, static_cast<unsigned>(most));
  into.resize(old_size + std::max(count, 0));
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (code == Z_ERRNO) throw Error(std::strerror(errno));
  if (code != Z_OK) {
    throw Error(fmt::format("its gzip stream is {} near byte {}",
                            code == Z_BUF_ERROR ? "truncated" : "damaged", gzoffset(file_.get())));
  }
  if (gztell(file_.get()) > unpacking_allowance + most_unpacking * gzoffset(file_.get())) {
    throw Error(fmt::format("it unpacks to over {} times its size; if you trust it, unpack it with gunzip",
                            most_unpacking));
  }
  return count > 0;
}

void InputFile::read_rest(std::string& into) {
  do {
    if (std::max<std::int64_t>(size_, std::ssize(into)) > most_text_bytes) {
      throw Error("it is over 1 GiB, the limit for a text or CSV file; use the profiler's SQLite output");
    }
  } while (read(into, 1 << 20));
}

std::string InputFile::read_text() {
  std::string text;
  read_rest(text);
  std::size_t kept = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const bool is_return = text[index] == '\r';
    // Windows turns a program's own "\r\n" into "\r\r\n".
    if (is_return && (text[index + 1] == '\n' || text[index + 1] == '\r')) continue;
    text[kept++] = is_return ? '\n' : text[index];
  }
  text.resize(kept);
  return text;
}

bool InputFile::is_gzipped() const {
  return gzdirect(file_.get()) == 0;
}

double InputFile::fraction_read() const {
  return size_ == 0 ? 1 : static_cast<double>(gzoffset(file_.get())) / size_;
}

}  // namespace truelap::importers
