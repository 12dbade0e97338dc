#include "capture/launch/log_parser.h"

#include <algorithm>

namespace truelap::launch {

std::optional<Log> parse_log(std::string_view bytes) {
  Log log;
  if (bytes.size() < sizeof log.header) return std::nullopt;
  std::memcpy(&log.header, bytes.data(), sizeof log.header);
  const records::LogHeader& header = log.header;
  if (header.magic != records::spool_magic) return std::nullopt;

  log.parts[0] = bytes.substr(std::min<std::size_t>(bytes.size(), records::log_head_size), header.spilled);
  const std::uint64_t in_window = header.written - header.spilled;
  if (log.parts[0].size() == header.spilled && in_window <= records::window_size) {
    log.parts[1] = bytes.substr(sizeof header, in_window);
  }
  log.cut_short = log.size() != header.written;
  return log;
}

}  // namespace truelap::launch
