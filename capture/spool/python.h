#pragma once

// Python frames, read from the interpreter's own structures. The C API would need the GIL, which CuPy and
// others release round CUDA calls, and it allocates frame objects, which can run the garbage collector in the
// middle of a lock. A thread's own frames cannot change while it is in here.

#include <cstdint>

#include <array>
#include <cstring>
#include <span>
#include "capture/spool/process.h"

namespace truelap::spool {

class ThreadLog;

namespace python {

template <class Value>
Value field(const char* object, int offset) {
  Value value;
  std::memcpy(&value, object + offset, sizeof(Value));  // NOLINT(bugprone-sizeof-expression)
  return value;
}

/// Objects of a free-threaded build start with this many more bytes, which move all of their fields.
constexpr int free_threaded_shift = 16;
/// That, or 0. Offsets into objects are written as in a build with the GIL.
TRUELAP_EXPORT extern int shift;

inline const char* type_of(const char* object, int by = shift) {
  return field<const char*>(object, by + 8);
}

/// 12 for 3.12; 0 if the process has no interpreter whose frames can be read.
TRUELAP_EXPORT int minor_version();
/// A release, with no debug checks, of a version whose frames can be read.
TRUELAP_EXPORT bool is_tested_build();
/// With more, the interpreter cannot say whether a thread holds the GIL.
TRUELAP_EXPORT bool has_one_interpreter();

struct Running {
  const char* code = nullptr;
  const char* instructions = nullptr;  ///< From 3.11: the copy of them that this thread runs.
  int offset = 0;                      ///< Of the instruction, in bytes.
};

/// Fills `frames` from the innermost, and returns how many there were.
TRUELAP_EXPORT std::size_t running(std::span<Running> frames);

/// Tells the thread's coroutine tasks apart: the address of the outermost coroutine's frame, or 0.
TRUELAP_EXPORT std::uint64_t current_task();

/// An address inside the interpreter, or 0 if the process has none whose frames can be read.
TRUELAP_EXPORT std::uintptr_t interpreter_address();

/// Whether the calling thread is below a Python frame.
TRUELAP_EXPORT bool is_running();

/// The name of the clock function of the `time` module that starts at this address, or null.
const char* timer_at(std::uintptr_t function);
bool knows_timers();

/// The id of the stack `native`, which may be 0, with the thread's Python frames. Also notes its task.
TRUELAP_EXPORT std::uint32_t site(ThreadLog& log, std::uint32_t native);

}  // namespace python
}  // namespace truelap::spool
