#pragma once

#include <cstdint>
#include <string>

#include "core/import/input_file.h"
#include "core/import/name_mender.h"

namespace truelap::importers {

/// Some whole events of a Chrome trace, as a JSON array.
struct EventBatch {
  std::string json;
  std::uint64_t offset = 0;  ///< Where in the unpacked file the array's first byte would be.
};

/// Cuts the "traceEvents" array of a Chrome trace into batches, so that a file of any size is parsed in
/// little memory and on several threads. It follows strings and brackets only; the parser checks the rest.
class EventBatches {
 public:
  static constexpr int deepest = 64;

  /// `mender` may be null.
  EventBatches(InputFile& file, NameMender* mender) : file_(file), mender_(mender) {}

  /// False when there are no more. Throws Error, naming the byte, for a file cut short or over a limit.
  bool next(EventBatch& batch);
  /// Once all batches are taken: the document, with its array of events empty.
  const std::string& outline() const { return outline_; }
  bool found_events() const { return found_events_; }

 private:
  bool read_more();
  /// Moves past the next bracket outside a string; false if the buffer has none.
  bool pass_bracket();
  void scan_outline();
  bool scan_events(EventBatch& batch);
  void drop(std::size_t bytes);

  InputFile& file_;
  NameMender* mender_;
  std::string buffer_;
  std::uint64_t offset_ = 0;  ///< Of the buffer in the file.
  std::size_t scanned_ = 0;
  int depth_ = 0;
  bool is_in_string_ = false;
  int events_depth_ = 0;  ///< The depth between events; 0 outside their array.
  bool found_events_ = false;
  bool follows_batch_ = false;
  std::string outline_;
};

}  // namespace truelap::importers
