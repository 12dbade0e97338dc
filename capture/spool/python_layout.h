// Where CPython keeps what is read of it.
#pragma once

#include <cstdint>

#include "capture/spool/python.h"
#include "capture/spool/text_buffer.h"

namespace truelap::spool::python {

constexpr int absent = -1;

/// Byte offsets in a 64-bit CPython.
struct Layout {
  int minor;
  int thread_frame;  // PyThreadState: frame, cframe or current_frame
  int cframe_frame;
  int frame_previous;
  int frame_code;
  int frame_instruction;  // Before 3.11 an index, since then a pointer into the code object.
  int frame_owner;
  int code_file;  // co_name follows it.
  int ascii_text;
  bool is_free_threaded = false;
  int frame_copy = absent;  // The index of the thread's own copy of the instructions.
};

/// Null if the process has no interpreter whose frames can be read.
extern const Layout* layout;

constexpr int first_shim_owner = 3;  // Frames that only mark a call from C.
constexpr int deepest_python = 96;
/// The most bytes before the characters of a string.
constexpr int longest_text_header = 72;

/// The offset in a code object of its table of lines.
inline int code_lines() {
  return layout->code_file + (layout->minor >= 11 ? 24 : 16);
}

/// A freed code object's address is soon reused, but hardly with the same names and line table as well.
std::uint64_t identity_of(const char* code);

/// Reads a pointer from the interpreter's memory.
using PointerAt = const char* (*)(const char*);

/// The instruction that a frame is at. `frame` may be a copy, and `code` is read through `pointer_at` alone.
Running instruction_in(const char* frame, const char* code, PointerAt pointer_at);

/// Adds a string, which may be a copy, as far as it lies within `size` bytes.
void add_text(TextBuffer& buffer, const char* text, std::int64_t size = INT64_MAX);

/// The interpreter's state for the calling thread, or null.
const char* thread_state();

}  // namespace truelap::spool::python
