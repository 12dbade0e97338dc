#include "core/store/reading.h"

#include <fmt/format.h>

#include "core/model/error.h"

namespace truelap::store {

Capture read_naming_file(const std::filesystem::path& path, const std::function<Capture()>& read) {
  const auto failure = [&path](std::string_view why) {
    return Error(fmt::format("cannot read {}: {}", path.string(), why));
  };
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (error) throw failure(error.message());
  if (is_directory(status)) throw failure("it is a folder");
  if (!is_regular_file(status)) throw failure("it is a pipe or device; save it to a file first");
  try {
    return read();
  } catch (const Error& cause) {
    throw failure(cause.what());
  } catch (const std::bad_alloc&) {
    throw failure("there is not enough memory");
  }
}

}  // namespace truelap::store
