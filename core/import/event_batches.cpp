#include "core/import/event_batches.h"

#include <fmt/format.h>

#include <cstring>

#include "core/model/error.h"

namespace truelap::importers {
namespace {

constexpr std::size_t batch_bytes = 512 << 10;
constexpr std::size_t largest_json_part = 64 << 20;

constexpr std::uint64_t each_byte(std::uint8_t value) {
  return 0x0101'0101'0101'0101U * value;
}
/// The top bit of each byte of `word` that equals `value`.
constexpr std::uint64_t bytes_equal(std::uint64_t word, std::uint8_t value) {
  word ^= each_byte(value);
  return ~(((word & each_byte(0x7F)) + each_byte(0x7F)) | word) & each_byte(0x80);
}

}  // namespace

bool EventBatches::pass_bracket() {
  const char* const text = buffer_.data();
  const std::size_t size = buffer_.size();
  std::size_t place = scanned_;
  bool is_in_string = is_in_string_;
  bool found = false;
  while (place < size && !found) {
    // Most words hold no bracket or backslash, and then only the parity of their quotes matters.
    std::uint64_t quotes = 0;
    for (std::uint64_t word = 0; place + sizeof word <= size; place += sizeof word) {
      std::memcpy(&word, text + place, sizeof word);
      // The mask folds [ ] { } and Y _ y DEL into one value.
      const std::uint64_t stops = bytes_equal(word & each_byte(0xD9), 0x59) | bytes_equal(word, '\\');
      const std::uint64_t before_stop = (stops & (0 - stops)) - 1;
      quotes ^= bytes_equal(word, '"') & before_stop;
      if (stops != 0) {
        place += __builtin_ctzll(stops) / 8;
        break;
      }
    }
    is_in_string ^= __builtin_parityll(quotes) != 0;
    if (place == size) break;
    const char letter = text[place++];
    if (letter == '"') is_in_string = !is_in_string;
    if (letter == '\\') ++place;
    if (is_in_string) continue;
    const int step = (letter == '{' || letter == '[') - (letter == '}' || letter == ']');
    depth_ += step;
    found = step != 0;
  }
  scanned_ = place;
  is_in_string_ = is_in_string;
  if (depth_ > deepest)
    throw Error(fmt::format("byte {}: it nests over {} deep, which is the limit", offset_ + place, deepest));
  if (depth_ < 0)
    throw Error(fmt::format("byte {}: a bracket closes that was never opened", offset_ + place));
  return found;
}

void EventBatches::drop(std::size_t bytes) {
  buffer_.erase(0, bytes);
  offset_ += bytes;
  scanned_ -= bytes;
}

void EventBatches::scan_outline() {
  while (pass_bracket()) {
    if (found_events_ || depth_ > 2 || buffer_[scanned_ - 1] != '[') continue;
    std::string_view before = std::string_view(buffer_).substr(0, scanned_ - 1);
    before = before.substr(0, before.find_last_not_of(" \t\r\n:") + 1);
    if (depth_ == 2 && !before.ends_with("\"traceEvents\"")) continue;
    outline_.append(buffer_, 0, scanned_);
    drop(scanned_);
    events_depth_ = depth_;
    found_events_ = true;
    return;
  }
}

bool EventBatches::scan_events(EventBatch& batch) {
  std::size_t end = 0;
  while (depth_ >= events_depth_ && pass_bracket()) {
    if (depth_ == events_depth_) end = scanned_;
  }
  const bool is_last = depth_ < events_depth_;
  if (is_last) {
    end = scanned_ - 1;
    events_depth_ = 0;
  } else if (end == 0) {
    return false;
  }
  std::string_view events = std::string_view(buffer_).substr(0, end);
  const std::size_t first = events.find_first_not_of(" \t\r\n");
  if (first != std::string_view::npos && follows_batch_) {
    if (events[first] != ',')
      throw Error(fmt::format("byte {}: a comma is missing between events", offset_ + first));
    events.remove_prefix(first + 1);
  }
  follows_batch_ = true;
  batch.offset = offset_ + (end - events.size()) - 1;
  batch.json.assign("[").append(events).append("]");
  drop(end);
  return true;
}

bool EventBatches::read_more() {
  if (buffer_.size() > largest_json_part) {
    throw Error(fmt::format("byte {}: {} is over 64 MiB, which is the limit", offset_,
                            events_depth_ > 0 ? "one event" : "the part outside \"traceEvents\""));
  }
  if (mender_ == nullptr) return file_.read(buffer_, batch_bytes);
  std::string piece;
  const std::size_t before = buffer_.size();
  const bool has_more = file_.read(piece, batch_bytes);
  mender_->pass(piece, buffer_);
  return has_more || buffer_.size() > before;
}

bool EventBatches::next(EventBatch& batch) {
  do {
    if (events_depth_ == 0) scan_outline();
    if (events_depth_ > 0 && scan_events(batch)) return true;
  } while (read_more());
  if (depth_ > 0 || is_in_string_) {
    throw Error(
        fmt::format("it is truncated: the JSON stops unfinished at byte {}", offset_ + buffer_.size()));
  }
  outline_ += buffer_;
  buffer_.clear();
  return false;
}

}  // namespace truelap::importers
