#pragma once

// Writes Perfetto's TrackEvent packets.

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "core/model/time.h"

namespace truelap::exports {

using TrackId = std::uint64_t;

struct Slice {
  Interval interval;
  std::uint64_t name = 0;  ///< From PerfettoStream::name.
  std::uint64_t flow = 0;  ///< Slices with the same one, if not 0, are joined by arrows.
  std::vector<std::pair<std::string_view, std::variant<std::int64_t, std::string_view>>> arguments;
};

class PerfettoStream {
 public:
  /// `zero` becomes timestamp 0; Perfetto has none before it.
  PerfettoStream(std::ostream& out, Time zero);

  /// Tracks appear under their parent in the order that they are added. 0 is the root.
  TrackId add_track(TrackId parent, std::string_view name, bool is_counter = false);
  std::uint64_t name(std::string_view text);

  void begin(TrackId track, const Slice& slice);
  void end(TrackId track, Time time);
  void count(TrackId track, Time time, std::int64_t value);

 private:
  template <class Fill>
  void packet(std::uint32_t field, Time time, Fill fill);

  std::ostream& out_;
  Time zero_;
  std::string buffer_;
  TrackId tracks_ = 0;
  std::unordered_map<std::string, std::uint64_t> names_;
};

/// A row of slices, given in order of start. On one track they must nest, so those that overlap otherwise go
/// to more tracks of the same name, which Perfetto shows as one. A row with no slices has no track.
class SliceRow {
 public:
  SliceRow(PerfettoStream& stream, TrackId parent, std::string name, bool nests)
      : stream_(&stream), parent_(parent), name_(std::move(name)), nests_(nests) {}

  void add(const Slice& slice);
  void finish() { close_until(Time::max()); }

 private:
  void close_until(Time time);

  PerfettoStream* stream_;
  TrackId parent_;
  std::string name_;
  bool nests_;
  TrackId first_track_ = 0;
  std::vector<Time> open_;               ///< On the first track, outermost first.
  std::multimap<Time, TrackId> others_;  ///< By when each is free.
};

}  // namespace truelap::exports
