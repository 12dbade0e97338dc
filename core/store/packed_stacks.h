// Frames and sites as columns of numbers, which compress as the bulk rows do.
#pragma once

#include "core/model/trace.h"

namespace truelap::store {

/// A Frame whose strings stand in `PackedStacks::letters`.
struct PackedFrame {
  FrameKind kind = FrameKind::native;
  std::uint32_t line = 0;
  std::uint64_t offset = 0;
  std::uint32_t function_size = 0;
  std::uint32_t file_size = 0;
  std::uint32_t module_size = 0;
};

template <class Value>
struct Single {
  Value value{};
};
template <class Value>
using Singles = ColumnTable<Single<Value>, &Single<Value>::value>;

struct PackedStacks {
  ColumnTable<PackedFrame, &PackedFrame::kind, &PackedFrame::line, &PackedFrame::offset,
              &PackedFrame::function_size, &PackedFrame::file_size, &PackedFrame::module_size>
      frames;
  Singles<char> letters;          ///< Every frame's function, then every file, then every module.
  Singles<std::uint32_t> depths;  ///< Of each site.
  Singles<FrameId> levels;        ///< The frames of each site in turn.
};

PackedStacks pack_stacks(const Trace& trace);

/// Adds the frames and sites to `trace`. Throws Error if the columns do not fit each other.
void unpack_stacks(const PackedStacks& packed, Trace& trace);

}  // namespace truelap::store
