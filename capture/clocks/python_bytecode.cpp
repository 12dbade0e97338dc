#include "capture/clocks/python_bytecode.h"

#include <algorithm>
#include "capture/spool/python.h"

#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] char* PyObject_GetAttrString(const char* object, const char* name);
[[gnu::weak]] int PyBytes_AsStringAndSize(char* bytes, char** data, std::int64_t* size);
[[gnu::weak]] void Py_DecRef(char* object);
[[gnu::weak]] void PyErr_Clear();
}
#pragma GCC visibility pop

namespace truelap::clocks {
namespace {

struct Opcodes {
  int binary;
  int compare;
  int load_attribute;
  int subtract_floats;
  int subtract_ints;
};

Opcodes opcodes() {
  constexpr std::array<Opcodes, 5> from_3_11{{{122, 107, 106, 14, 16},
                                              {122, 107, 106, 16, 18},
                                              {45, 58, 82, 155, 156},
                                              {44, 56, 80, 141, 142},
                                              {42, 54, 79, 142, 143}}};
  return from_3_11[std::max(spool::python::minor_version(), 11) - 11];  // Earlier versions have 3.11's.
}

/// An instruction with the first word of its cache.
struct BinaryOperation {
  std::uint8_t opcode;
  std::uint8_t operation;
  std::uint16_t countdown;  ///< In the upper twelve bits; from 3.15, thirteen.
};

constexpr std::uint16_t one_execution = 1 << 4, longest_countdown = 0x7ff0;
constexpr int adaptive_in_3_11 = 3;

bool is_generic_subtraction(const BinaryOperation& instruction) {
  constexpr int subtract = 10, subtract_in_place = 23;
  const int minor = spool::python::minor_version();

  return minor >= 11 &&
         (instruction.opcode == opcodes().binary ||
          (minor == 11 && instruction.opcode == adaptive_in_3_11)) &&
         (instruction.operation == subtract || instruction.operation == subtract_in_place);
}

BinaryOperation& instruction_at(const spool::python::Running& frame, std::int64_t offset) {
  return *reinterpret_cast<BinaryOperation*>(const_cast<char*>(frame.instructions) + offset);
}

/// A code object's instructions as compiled. The caches are zeros, so none can be taken for an instruction.
class PlainCode {
 public:
  explicit PlainCode(const char* code) : object_(PyObject_GetAttrString(code, "co_code")) {
    if (!object_ || PyBytes_AsStringAndSize(object_, &bytes, &size) != 0) PyErr_Clear();
  }
  ~PlainCode() { Py_DecRef(object_); }
  PlainCode(const PlainCode&) = delete;
  PlainCode& operator=(const PlainCode&) = delete;

  char* bytes = nullptr;
  std::int64_t size = 0;

 private:
  char* object_;
};

}  // namespace

bool difference_is_only_compared() {
  spool::python::Running innermost;
  if (spool::python::running({&innermost, 1}) == 0) return false;
  const PlainCode plain(innermost.code);
  int others = 0;  // One loads the limit. With a second, the first may have stored the difference.
  for (std::int64_t at = innermost.offset + 2; at < plain.size && others <= 1; at += 2) {
    const int opcode = static_cast<std::uint8_t>(plain.bytes[at]);
    if (opcode == opcodes().compare) return true;
    others += opcode != 0 && opcode != opcodes().load_attribute;
  }
  return false;
}

void keep_subtraction_generic() {
  spool::python::Running innermost;
  if (spool::python::minor_version() < 11 || spool::python::running({&innermost, 1}) == 0) return;
  BinaryOperation& instruction = instruction_at(innermost, innermost.offset);
  if (is_generic_subtraction(instruction)) instruction.countdown = longest_countdown;
}

void let_subtractions_run_once() {
  const int minor = spool::python::minor_version();
  if (minor < 11) return;
  std::array<spool::python::Running, 3> frames;  // The reader, and those that a now() hands the value to.
  for (const spool::python::Running& frame : std::span(frames).first(spool::python::running(frames))) {
    const PlainCode plain(frame.code);
    for (std::int64_t at = 0; at + std::int64_t{sizeof(BinaryOperation)} <= plain.size; at += 2) {
      if (!is_generic_subtraction(spool::python::field<BinaryOperation>(plain.bytes + at, 0))) continue;
      BinaryOperation& live = instruction_at(frame, at);
      if (live.opcode == opcodes().subtract_floats || live.opcode == opcodes().subtract_ints) {
        live.opcode = minor == 11 ? adaptive_in_3_11 : opcodes().binary;
        live.countdown = 0;
      }
      if (is_generic_subtraction(live) && live.countdown < one_execution) live.countdown |= one_execution;
    }
  }
}

}  // namespace truelap::clocks
