#pragma once

// Reads the bytes of one thread's log. Nothing in them is trusted: the target may have overwritten its own.

#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "capture/launch/mapped_bytes.h"
#include "core/records/records.h"
#include "core/records/spool_layout.h"

namespace truelap::launch {

/// From one stamp of the spool up to another.
struct Stretch {
  std::int64_t from = INT64_MIN;
  std::int64_t until = records::never;
};

struct Log {
  records::LogHeader header;
  std::array<std::string_view, 3>
      parts;  ///< The records, in order: kept from a trimming, spilled, in the window.
  bool cut_short = false;
  Stretch wanted;
  bool is_mapped = false;

  std::size_t size() const { return parts[0].size() + parts[1].size() + parts[2].size(); }
};

struct LogBytes {
  std::string_view head;     ///< The header and the window.
  std::string_view spilled;  ///< What follows the window, less its first `trimmed` bytes.
  std::string_view kept;
  std::uint64_t trimmed = 0;
  bool is_mapped = false;  ///< `spilled` comes from `map_bytes`.

  static LogBytes of_whole_file(std::string_view bytes) {
    return {bytes.substr(0, records::log_head_size),
            bytes.substr(std::min<std::size_t>(bytes.size(), records::log_head_size))};
  }
};

/// Nothing if the bytes do not start with a log's header. The result points into them.
std::optional<Log> parse_log(const LogBytes& bytes);

/// The time of a record that says nothing about later times, and to which no other refers.
template <class Record>
std::optional<std::int64_t> passing_stamp(const Record& record) {
  namespace r = records;
  if constexpr (std::is_same_v<Record, r::Call> || std::is_same_v<Record, r::Overhead>) return record.start;
  if constexpr (std::is_same_v<Record, r::Operation> || std::is_same_v<Record, r::Migration>)
    return record.end;
  if constexpr (std::is_same_v<Record, r::ClockRead> || std::is_same_v<Record, r::Sample> ||
                std::is_same_v<Record, r::Cost>)
    return record.time;
  if constexpr (std::is_same_v<Record, r::Subtraction>) {
    if (record.stop != 0) return record.time;
  }
  if constexpr (std::is_same_v<Record, r::Range>) {
    if (record.action != r::RangeAction::name_thread) return record.time;
  }
  return std::nullopt;
}

/// The text in a fixed-size field, which need not hold a zero.
template <std::size_t Size>
std::string text_in(const char (&field)[Size]) {
  return {field, strnlen(field, Size)};
}

namespace log_detail {

/// Returns the record's size, or 0 if it is damaged.
template <class Record, class Visit>
std::size_t visit_as(std::string_view bytes, std::uint16_t tail, Visit& visit, Stretch wanted) {
  const std::size_t size = sizeof(Record) + records::padded(tail);
  if (size > bytes.size()) return 0;
  Record record;
  std::memcpy(&record, bytes.data(), sizeof record);
  // Work that was submitted in time may end later.
  if (const std::optional<std::int64_t> stamp = passing_stamp(record);
      stamp &&
      (*stamp < wanted.from || (*stamp > wanted.until && !std::is_same_v<Record, records::Operation>)))
    return size;
  if constexpr (requires { visit(record, bytes); }) {
    visit(record, bytes.substr(sizeof record, tail));
  } else if constexpr (requires { visit(record); }) {
    visit(record);
  }
  return size;
}

template <class... Records, class Visit>
std::size_t visit_one_of(std::string_view bytes, Visit& visit, Stretch wanted) {
  records::Tag tag{};
  if (bytes.size() < sizeof tag) return 0;
  std::memcpy(&tag, bytes.data(), sizeof tag);
  std::size_t size = 0;
  (void)((tag.type == Records{}.tag.type &&
          (size = visit_as<Records>(bytes, tag.tail, visit, wanted), true)) ||
         ...);
  return size;
}

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};

}  // namespace log_detail

/// Gives the first record to `visit`, if it is wanted. Returns its size, or 0 if it is damaged.
template <class Visit>
std::size_t visit_record(std::string_view bytes, Visit& visit, Stretch wanted = {}) {
  namespace r = records;
  return log_detail::visit_one_of<r::Call, r::Operation, r::ClockRead, r::Elapsed, r::Range, r::Overhead,
                                  r::Created, r::Stamp, r::Work, r::Module, r::Stack, r::PythonFrame, r::Api,
                                  r::Device, r::Stream, r::Note, r::GraphEvent, r::Subtraction, r::Task,
                                  r::Sample, r::Level, r::Code, r::Card, r::Memory, r::GraphKernels,
                                  r::Fingerprint, r::Cost, r::Prefetch, r::Migration>(bytes, visit, wanted);
}

/// Gives each wanted record to the visitor that takes `(record)` or `(record, tail)`, if one does. Returns
/// false if it had to stop at a damaged one.
template <class... Visitors>
bool for_each_record(const Log& log, Visitors... visitors) {
  log_detail::Overloaded<Visitors...> visit{visitors...};
  for (std::string_view bytes : log.parts) {
    const bool is_mapped = log.is_mapped && bytes.data() == log.parts[1].data();
    for (const char* kept = bytes.data(); !bytes.empty();) {
      if (constexpr std::ptrdiff_t stride = 16 << 20; is_mapped && bytes.data() - kept > stride)
        release_mapped({std::exchange(kept, bytes.data()), bytes.data()});
      const std::size_t size = visit_record(bytes, visit, log.wanted);
      if (size == 0) return false;
      bytes.remove_prefix(size);
    }
  }
  return true;
}

}  // namespace truelap::launch
