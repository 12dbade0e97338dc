// Reads the frames of a thread that is running. All goes through process_vm_readv, so that a pointer that has
// gone stale gives an error and no fault.
#pragma once

#include <array>
#include <optional>

#include "capture/spool/python_layout.h"
#include "capture/spool/thread_log.h"

namespace truelap::spool::python {

/// False, with errno set, unless all of it could be read.
bool copy_from(const char* address, void* into, std::size_t size);

/// Starts zeroed, and serves one thread.
class RemotePython {
 public:
  /// The id of the thread's stack, which is defined in `log`; 0 if it has none or it changed as it was read.
  std::uint32_t stack_of(const char* thread_state, ThreadLog& log);
  bool is_collecting(const char* thread_state);

 private:
  static constexpr std::size_t page_size = 4096;
  /// All of a frame or a code object that is read lies this near its start.
  static constexpr std::size_t head_size = 160;
  using Head = std::array<char, head_size>;

  struct Frame {
    const char* address;
    Head code;
    int offset;
  };

  bool copy_frame(const char* address, Head& into);
  std::optional<std::size_t> read_frames(const char* thread_state);
  std::uint32_t code_id(const Frame& frame, ThreadLog& log);
  int line_of(const Frame& frame);

  const char*
      page_;  ///< The address of `page_bytes_`. Frames are neighbours, so one read gives many at one instant.
  std::array<char, page_size> page_bytes_;
  std::array<Frame, deepest_python> frames_;
  bool has_searched_;
  const char* collecting_;
  std::array<std::uint8_t, 256 * 1024> line_table_;
};

}  // namespace truelap::spool::python
