#include "core/store/packed_stacks.h"

#include <array>
#include <span>

#include "core/model/error.h"

namespace truelap::store {
namespace {

constexpr std::array frame_strings{std::pair{&Frame::function, &PackedFrame::function_size},
                                   std::pair{&Frame::file, &PackedFrame::file_size},
                                   std::pair{&Frame::module, &PackedFrame::module_size}};

template <class Value>
std::span<const Value> take_front(std::span<const Value>& rest, std::size_t count) {
  if (count > rest.size()) throw Error("it is damaged (its call stacks are cut short)");
  return std::exchange(rest, rest.subspan(count)).first(count);
}

}  // namespace

PackedStacks pack_stacks(const Trace& trace) {
  PackedStacks packed;
  for (const Frame& frame : trace.frames) {
    PackedFrame row{frame.kind, frame.line, frame.offset};
    for (const auto& [text, size] : frame_strings) row.*size = (frame.*text).size();
    packed.frames.push_back(row);
  }
  for (const auto& [text, size] : frame_strings) {
    for (const Frame& frame : trace.frames) {
      for (const char letter : frame.*text) packed.letters.push_back({letter});
    }
  }
  for (const Site& site : trace.sites) {
    packed.depths.push_back({static_cast<std::uint32_t>(site.frames.size())});
    for (const FrameId frame : site.frames) packed.levels.push_back({frame});
  }
  return packed;
}

void unpack_stacks(const PackedStacks& packed, Trace& trace) {
  const std::size_t first = trace.frames.size();
  for (std::uint32_t id = 0; id < packed.frames.size(); ++id)
    trace.frames.push_back(
        {.kind = packed.frames[id].kind, .line = packed.frames[id].line, .offset = packed.frames[id].offset});
  std::span<const char> letters = packed.letters.column<&Single<char>::value>();
  for (const auto& [text, size] : frame_strings) {
    for (std::uint32_t id = 0; id < packed.frames.size(); ++id) {
      const std::span<const char> taken = take_front(letters, packed.frames[id].*size);
      (trace.frames[first + id].*text).assign(taken.begin(), taken.end());
    }
  }
  std::span<const FrameId> levels = packed.levels.column<&Single<FrameId>::value>();
  for (std::uint32_t id = 0; id < packed.depths.size(); ++id) {
    const std::span<const FrameId> taken = take_front(levels, packed.depths[id].value);
    trace.sites.push_back({{taken.begin(), taken.end()}});
  }
}

}  // namespace truelap::store
