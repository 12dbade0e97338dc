#pragma once

// Reads the bytes of one thread's log. Nothing in them is trusted: the target may have overwritten its own.

#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "core/records/records.h"
#include "core/records/spool_layout.h"

namespace truelap::launch {

struct Log {
  records::LogHeader header;
  std::array<std::string_view, 2> parts;  ///< The records, in order.
  bool cut_short = false;

  std::size_t size() const { return parts[0].size() + parts[1].size(); }
};

/// Nothing if the bytes do not start with a log's header. The result points into them.
std::optional<Log> parse_log(std::string_view bytes);

/// The text in a fixed-size field, which need not hold a zero.
template <std::size_t Size>
std::string text_in(const char (&field)[Size]) {
  return {field, strnlen(field, Size)};
}

namespace log_detail {

/// Returns the record's size, or 0 if it is damaged.
template <class Record, class Visit>
std::size_t visit_as(std::string_view bytes, std::uint16_t tail, Visit& visit) {
  const std::size_t size = sizeof(Record) + records::padded(tail);
  if (size > bytes.size()) return 0;
  Record record;
  std::memcpy(&record, bytes.data(), sizeof record);
  if constexpr (requires { visit(record, bytes); }) {
    visit(record, bytes.substr(sizeof record, tail));
  } else if constexpr (requires { visit(record); }) {
    visit(record);
  }
  return size;
}

template <class... Records, class Visit>
std::size_t visit_one_of(std::string_view bytes, Visit& visit) {
  records::Tag tag{};
  if (bytes.size() < sizeof tag) return 0;
  std::memcpy(&tag, bytes.data(), sizeof tag);
  std::size_t size = 0;
  (void)((tag.type == Records{}.tag.type && (size = visit_as<Records>(bytes, tag.tail, visit), true)) || ...);
  return size;
}

template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};

}  // namespace log_detail

/// Gives each record to the visitor that takes `(record)` or `(record, tail)`, if one does. Returns false if
/// it had to stop at a damaged one.
template <class... Visitors>
bool for_each_record(const Log& log, Visitors... visitors) {
  namespace r = records;
  log_detail::Overloaded<Visitors...> visit{visitors...};
  for (std::string_view bytes : log.parts) {
    while (!bytes.empty()) {
      const std::size_t size =
          log_detail::visit_one_of<r::Call, r::Operation, r::ClockRead, r::Elapsed, r::Range, r::Overhead,
                                   r::Created, r::Stamp, r::Work, r::Module, r::Stack, r::PythonFrame, r::Api,
                                   r::Device, r::Stream, r::Note, r::GraphEvent, r::Subtraction, r::Task,
                                   r::Sample, r::Level, r::Code, r::Card, r::Memory, r::GraphKernels,
                                   r::Fingerprint>(bytes, visit);
      if (size == 0) return false;
      bytes.remove_prefix(size);
    }
  }
  return true;
}

}  // namespace truelap::launch
