#include "capture/spool/remote_python.h"

#include <sys/uio.h>
#include <unistd.h>

#include "capture/spool/python.h"
#include "capture/spool/python_lines.h"

#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] extern const char PyCode_Type[];
[[gnu::weak]] extern const char PyList_Type[];
}
#pragma GCC visibility pop

namespace truelap::spool::python {
namespace {

// Byte offsets that every supported version shares.
constexpr int thread_interpreter = 16;
constexpr int object_size = 16;
constexpr int bytes_data = 32;

const char* pointer_at(const char* address) {
  const char* value = nullptr;
  return copy_from(address, static_cast<void*>(&value), sizeof value) ? value : nullptr;
}

/// As much as can be read, since an object may end at the end of its mapping.
std::int64_t copy_some(const char* address, void* into, std::size_t size) {
  const iovec local{into, size}, remote{const_cast<char*>(address), size};
  return process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
}

bool add_remote_text(TextBuffer& buffer, const char* address) {
  std::array<char, 1024> copy{};
  const std::int64_t size = copy_some(address, copy.data(), copy.size());
  if (size > 0) add_text(buffer, copy.data(), size);
  return size > 0;
}

bool is_list_at(const char* address) {
  const char* object = pointer_at(address);
  return object && pointer_at(object + shift + sizeof object) == PyList_Type;
}

/// The collector's state moves from release to release, so it is known by its shape: three generations, up
/// to 3.13 a pointer to the first, the list of frozen objects, statistics, the flag, and the list
/// `gc.garbage`. A free-threaded build links no objects, so there `gc.callbacks`, which follows, must tell.
const char* find_collecting_flag(const char* state) {
  constexpr int from_generations = 80, farthest = 16 * 1024;
  const int to_flag = layout->minor >= 15 ? 32 : 96, to_garbage = layout->minor >= 15 ? 48 : 104;
  for (const char* at = state + from_generations; at < state + farthest; at += sizeof at) {
    const bool is_empty_list = pointer_at(at) == at && pointer_at(at + sizeof at) == at;
    const bool fits = layout->is_free_threaded
                          ? !pointer_at(at) && is_list_at(at + to_garbage + sizeof at)
                          : is_empty_list || pointer_at(at - sizeof at) == at - from_generations;
    if (fits && is_list_at(at + to_garbage)) return at + to_flag;
  }
  return nullptr;
}

}  // namespace

bool copy_from(const char* address, void* into, std::size_t size) {
  return copy_some(address, into, size) == static_cast<std::int64_t>(size);
}

bool RemotePython::copy_frame(const char* address, Head& into) {
  const std::size_t inside = reinterpret_cast<std::uintptr_t>(address) % page_size;
  if (inside + head_size > page_size)
    return copy_some(address, into.data(), into.size()) > layout->frame_instruction;
  if (page_ != address - inside && !copy_from(address - inside, page_bytes_.data(), page_size)) return false;
  page_ = address - inside;
  std::memcpy(into.data(), page_bytes_.data() + inside, head_size);
  return true;
}

std::optional<std::size_t> RemotePython::read_frames(const char* thread_state) {
  page_ = nullptr;
  const char* next = pointer_at(thread_state + layout->thread_frame);
  if (next && layout->cframe_frame != absent) next = pointer_at(next + layout->cframe_frame);
  std::size_t depth = 0;
  Head head{};
  for (int level = 0; next && level < deepest_python; ++level) {
    if (!copy_frame(next, head)) return std::nullopt;
    next = field<const char*>(head.data(), layout->frame_previous);
    if (layout->frame_owner != absent && head[layout->frame_owner] >= first_shim_owner) continue;
    Frame& frame = frames_[depth++];
    frame.address = field<const char*>(head.data(), layout->frame_code);
    frame.address -= reinterpret_cast<std::uintptr_t>(frame.address) % 4;  // 3.14 tags its references.
    frame.offset = instruction_in(head.data(), frame.address, pointer_at).offset;
  }
  for (Frame& frame : std::span(frames_).first(depth)) {
    if (!copy_from(frame.address, frame.code.data(), head_size) || type_of(frame.code.data()) != PyCode_Type)
      return std::nullopt;
    constexpr int not_started = -2;
    const bool has_size = layout->minor >= 11;
    if (frame.offset < not_started ||
        (has_size && frame.offset / 2 >= field<std::int64_t>(frame.code.data(), shift + object_size)))
      return std::nullopt;
  }
  return depth;
}

std::uint32_t RemotePython::code_id(const Frame& frame, ThreadLog& log) {
  const std::uint64_t key =
      key_of(Key::code, reinterpret_cast<std::uintptr_t>(frame.address), identity_of(frame.code.data()));
  if (const std::uint32_t id = log.known(key)) return id;
  TextBuffer text;
  if (!add_remote_text(text, field<const char*>(frame.code.data(), layout->code_file + 8))) return 0;
  text.add_code_point(0);
  if (!add_remote_text(text, field<const char*>(frame.code.data(), layout->code_file))) return 0;
  const std::uint32_t id = log.define(key);
  log.append(records::Code{.id = id}, text.view());
  return id;
}

int RemotePython::line_of(const Frame& frame) {
  const char* table = field<const char*>(frame.code.data(), code_lines());
  std::size_t size = 0;
  if (!copy_from(table + shift + object_size, &size, sizeof size)) return 0;
  size = std::min(size, line_table_.size());
  if (!copy_from(table + shift + bytes_data, line_table_.data(), size)) return 0;
  const int first_line = field<int>(frame.code.data(), shift + (layout->minor >= 12   ? 68
                                                                : layout->minor == 11 ? 72
                                                                                      : 40));
  return line_at({line_table_.data(), size}, layout->minor, first_line, std::max(0, frame.offset));
}

std::uint32_t RemotePython::stack_of(const char* thread_state, ThreadLog& log) {
  std::uint32_t outer = 0;
  for (std::size_t depth = read_frames(thread_state).value_or(0); depth-- > 0;) {
    const Frame& frame = frames_[depth];
    const std::uint32_t code = code_id(frame, log);
    if (code == 0) return 0;
    const std::uint64_t key = key_of(Key::level, outer, code, frame.offset);
    std::uint32_t id = log.known(key);
    if (id == 0) {
      id = log.define(key);
      log.append(records::Level{.id = id,
                                .outer = outer,
                                .code = code,
                                .line = static_cast<std::uint64_t>(std::max(0, line_of(frame)))});
    }
    outer = id;
  }
  return outer;
}

bool RemotePython::is_collecting(const char* thread_state) {
  if (!std::exchange(has_searched_, true)) {
    if (const char* state = pointer_at(thread_state + thread_interpreter))
      collecting_ = find_collecting_flag(state);
  }
  int flag = 0;
  return collecting_ && copy_from(collecting_, &flag, sizeof flag) && flag == 1;
}

}  // namespace truelap::spool::python
