#include "core/exports/perfetto_stream.h"

#include <ostream>
#include <protozero/pbf_writer.hpp>

#include "core/model/text.h"

namespace truelap::exports {
namespace {

using protozero::pbf_writer;

// Field numbers and values from protos/perfetto/trace in Perfetto's source.
constexpr int trace_packet = 1;
namespace packet_field {
constexpr int timestamp = 8, sequence_id = 10, track_event = 11, interned_data = 12, sequence_flags = 13,
              track_descriptor = 60;
}
constexpr int incremental_state_cleared = 1, needs_incremental_state = 2;
namespace track_field {
constexpr int uuid = 1, name = 2, parent_uuid = 5, counter = 8, child_ordering = 11, sibling_order_rank = 12;
}
constexpr int explicit_order = 3;
namespace event_field {
constexpr int debug_annotations = 4, type = 9, name_iid = 10, track_uuid = 11, counter_value = 30,
              flow_ids = 47;
}
constexpr int slice_begin = 1, slice_end = 2, counter_event = 4;
namespace annotation_field {
constexpr int int_value = 4, string_value = 6, name = 10;
}
namespace interned_field {
constexpr int event_names = 2, iid = 1, name = 2;
}

}  // namespace

PerfettoStream::PerfettoStream(std::ostream& out, Time zero) : out_(out), zero_(zero) {}

template <class Fill>
void PerfettoStream::packet(std::uint32_t field, Time time, Fill fill) {
  const bool is_first = buffer_.empty();
  buffer_.clear();
  {
    pbf_writer trace(buffer_);
    pbf_writer message(trace, trace_packet);
    if (field == packet_field::track_event)
      message.add_uint64(packet_field::timestamp, ns(std::max(time, zero_) - zero_));
    message.add_uint32(packet_field::sequence_id, 1);
    message.add_uint32(packet_field::sequence_flags,
                       is_first ? incremental_state_cleared : needs_incremental_state);
    pbf_writer content(message, field);
    fill(content);
  }
  out_ << buffer_;
}

TrackId PerfettoStream::add_track(TrackId parent, std::string_view name, bool is_counter) {
  packet(packet_field::track_descriptor, {}, [&](pbf_writer& track) {
    track.add_uint64(track_field::uuid, ++tracks_);
    track.add_string(track_field::name, valid_utf8(name));
    if (parent != 0) track.add_uint64(track_field::parent_uuid, parent);
    if (is_counter) track.add_message(track_field::counter, "", 0);
    track.add_enum(track_field::child_ordering, explicit_order);
    track.add_int32(track_field::sibling_order_rank, static_cast<std::int32_t>(tracks_));
  });
  return tracks_;
}

std::uint64_t PerfettoStream::name(std::string_view text) {
  const auto [place, is_new] = names_.try_emplace(std::string(text), names_.size() + 1);
  const std::uint64_t id = place->second;
  if (!is_new) return id;
  packet(packet_field::interned_data, {}, [&](pbf_writer& data) {
    pbf_writer entry(data, interned_field::event_names);
    entry.add_uint64(interned_field::iid, id);
    entry.add_string(interned_field::name, valid_utf8(text));
  });
  return id;
}

void PerfettoStream::begin(TrackId track, const Slice& slice) {
  packet(packet_field::track_event, slice.interval.start, [&](pbf_writer& event) {
    event.add_enum(event_field::type, slice_begin);
    event.add_uint64(event_field::track_uuid, track);
    event.add_uint64(event_field::name_iid, slice.name);
    if (slice.flow != 0) event.add_fixed64(event_field::flow_ids, slice.flow);
    for (const auto& [key, value] : slice.arguments) {
      pbf_writer annotation(event, event_field::debug_annotations);
      annotation.add_string(annotation_field::name, key.data(), key.size());
      if (const auto* text = std::get_if<std::string_view>(&value)) {
        annotation.add_string(annotation_field::string_value, valid_utf8(*text));
      } else {
        annotation.add_int64(annotation_field::int_value, std::get<std::int64_t>(value));
      }
    }
  });
}

void PerfettoStream::end(TrackId track, Time time) {
  packet(packet_field::track_event, time, [&](pbf_writer& event) {
    event.add_enum(event_field::type, slice_end);
    event.add_uint64(event_field::track_uuid, track);
  });
}

void PerfettoStream::count(TrackId track, Time time, std::int64_t value) {
  packet(packet_field::track_event, time, [&](pbf_writer& event) {
    event.add_enum(event_field::type, counter_event);
    event.add_uint64(event_field::track_uuid, track);
    event.add_int64(event_field::counter_value, value);
  });
}

void SliceRow::close_until(Time time) {
  for (; !open_.empty() && open_.back() <= time; open_.pop_back()) stream_->end(first_track_, open_.back());
}

void SliceRow::add(const Slice& slice) {
  const Time end = std::max(slice.interval.start, slice.interval.end);
  if (first_track_ == 0) first_track_ = stream_->add_track(parent_, name_);
  close_until(slice.interval.start);
  if (open_.empty() || (nests_ && end <= open_.back())) {
    stream_->begin(first_track_, slice);
    open_.push_back(end);
    return;
  }
  const bool has_free_track = !others_.empty() && others_.begin()->first <= slice.interval.start;
  const TrackId track =
      has_free_track ? others_.extract(others_.begin()).mapped() : stream_->add_track(parent_, name_);
  stream_->begin(track, slice);
  stream_->end(track, end);
  others_.emplace(end, track);
}

}  // namespace truelap::exports
