#include "capture/launch/log_parser.h"

#include <algorithm>

namespace truelap::launch {

std::optional<Log> parse_log(const LogBytes& bytes) {
  Log log;
  log.is_mapped = bytes.is_mapped;
  if (bytes.head.size() < sizeof log.header) return std::nullopt;
  std::memcpy(&log.header, bytes.head.data(), sizeof log.header);
  const records::LogHeader& header = log.header;
  if (header.magic != records::spool_magic) return std::nullopt;

  auto& [kept, spilled, window] = log.parts;
  kept = bytes.kept;
  spilled = bytes.spilled.substr(0, header.spilled - bytes.trimmed);
  const std::uint64_t in_window = header.written - header.spilled;
  if (bytes.trimmed + spilled.size() == header.spilled && in_window <= records::window_size)
    window = bytes.head.substr(sizeof header, in_window);
  log.cut_short = bytes.trimmed + spilled.size() + window.size() != header.written;
  return log;
}

}  // namespace truelap::launch
