#include "capture/spool/python.h"

#include <array>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "capture/spool/python_layout.h"
#include "capture/spool/text_buffer.h"
#include "capture/spool/thread_log.h"

struct PythonBuiltin {
  const char* name;
  const char* (*definition)();
};

// Null in a process without Python. None of them needs the GIL.
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] int Py_IsInitialized();
[[gnu::weak]] const char* Py_GetVersion();
[[gnu::weak]] const char* PyGILState_GetThisThreadState();
[[gnu::weak]] int PyCode_Addr2Line(const char* code, int offset);
[[gnu::weak]] const char* PyInterpreterState_Head();
[[gnu::weak]] const char* PyInterpreterState_Next(const char* interpreter);
[[gnu::weak]] void
_Py_NegativeRefcount();  // NOLINT(bugprone-reserved-identifier): only debug builds have it.
[[gnu::weak]] extern const char PyCode_Type[];
[[gnu::weak]] extern const PythonBuiltin* PyImport_Inittab;
}
#pragma GCC visibility pop

namespace truelap::spool::python {

const Layout* layout = nullptr;
int shift = 0;

namespace {

constexpr std::array<Layout, 10> layouts{{
    {9, 24, absent, 24, 32, 104, absent, 104, 48},
    {10, 24, absent, 24, 32, 96, absent, 104, 48},
    {11, 56, 8, 48, 32, 56, absent, 112, 48},
    {12, 56, 0, 8, 0, 56, 70, 112, 40},
    {13, 72, absent, 8, 0, 56, 70, 112, 40},
    {14, 72, absent, 8, 0, 56, 74, 112, 40},
    {15, 72, absent, 8, 0, 56, 74, 112, 40},
    {13, 72, absent, 8, 0, 56, 70, 128, 56, true},
    {14, 72, absent, 8, 0, 56, 78, 128, 56, true, 72},
    {15, 72, absent, 8, 0, 56, 78, 128, 56, true, 72},
}};

constexpr int type_basic_size = 32;
constexpr int text_length = 16;
constexpr int text_state = 32;
constexpr int module_methods = 64;

struct Method {
  const char* name;
  std::uintptr_t function;
  std::int64_t flags;
  const char* doc;
};

const char* unknown_version = nullptr;
std::atomic<std::uint32_t> version_reported_in = 0;  // A run.
std::atomic<const Method*> time_methods = nullptr;

const char* pointer(const char* object, int offset) {
  return field<const char*>(object, offset);
}

[[gnu::constructor]] void choose_layout() {
  if (!Py_GetVersion || !Py_IsInitialized || !PyGILState_GetThisThreadState || !PyCode_Addr2Line) return;
  const char* version = Py_GetVersion();
  int minor = 0;
  const bool is_free_threaded = std::strstr(version, "free-threading") != nullptr;
  if (is_free_threaded) shift = free_threaded_shift;
  if (std::sscanf(version, "3.%d", &minor) == 1) {
    for (const Layout& candidate : layouts) {
      if (candidate.minor == minor && candidate.is_free_threaded == is_free_threaded) layout = &candidate;
    }
  }
  if (!layout) unknown_version = version;
}

const char* innermost_frame() {
  const char* thread = thread_state();
  const char* frame = thread ? pointer(thread, layout->thread_frame) : nullptr;
  return frame && layout->cframe_frame != absent ? pointer(frame, layout->cframe_frame) : frame;
}

int flags_of(const char* code) {
  return field<int>(code, shift + (layout->minor >= 11 ? 48 : 36));
}

bool is_coroutine(const char* code) {
  constexpr int coroutine_flag = 0x80;
  return (flags_of(code) & coroutine_flag) != 0;
}

/// Calls `visit(Running)` for each frame, innermost first. Returns the task.
template <class Visit>
std::uint64_t for_each_frame(Visit visit) {
  std::uint64_t task = 0;
  const char* frame = innermost_frame();
  for (int level = 0; frame && level < deepest_python;
       ++level, frame = pointer(frame, layout->frame_previous)) {
    if (layout->frame_owner != absent && frame[layout->frame_owner] >= first_shim_owner) continue;
    const char* code = pointer(frame, layout->frame_code);
    code -= reinterpret_cast<std::uintptr_t>(code) % 4;  // 3.14 tags its references.
    if (!code || type_of(code) != PyCode_Type) continue;
    if (is_coroutine(code)) task = reinterpret_cast<std::uintptr_t>(frame);
    visit(instruction_in(frame, code, [](const char* address) { return pointer(address, 0); }));
  }
  return task;
}

/// A string's characters, which are absent unless they follow its header.
struct Text {
  const char* characters = nullptr;
  std::int64_t length = 0;
  int width = 1;
};

Text text_in(const char* text) {
  const int skipped_bits = layout->frame_copy == absent ? 2 : 8;  // Those that say whether it is interned.
  const unsigned state = field<std::uint16_t>(text, shift + text_state) >> skipped_bits;
  const auto width = static_cast<int>(state & 7);
  const bool is_compact = (state & 8) != 0, is_ascii = (state & 16) != 0;
  if (!is_compact || width == 0 || width > 4) return {};
  return {text + layout->ascii_text +
              (is_ascii              ? 0
               : layout->minor >= 12 ? 16
                                     : 24),
          field<std::int64_t>(text, shift + text_length), width};
}

/// Code that is compiled, run and freed in a loop comes back at the very same addresses, under another name.
std::uint64_t with_file_name(std::uint64_t key, const char* code) {
  const Text name = text_in(pointer(code, layout->code_file));
  return mix_bytes(key, {name.characters, static_cast<std::size_t>(name.length * name.width)});
}

const Method* find_time_methods() {
  if (const Method* methods = time_methods.load()) return methods;
  if (!&PyImport_Inittab || !innermost_frame()) return nullptr;
  for (const PythonBuiltin* builtin = PyImport_Inittab; builtin->name; ++builtin) {
    // This returns the module's static definition and creates nothing.
    if (std::strcmp(builtin->name, "time") == 0) {
      time_methods = field<const Method*>(builtin->definition(), shift + module_methods);
    }
  }
  return time_methods;
}

}  // namespace

void add_text(TextBuffer& buffer, const char* text, std::int64_t size) {
  const auto [characters, whole_length, width] = text_in(text);
  const std::int64_t length = characters ? std::min(whole_length, (size - (characters - text)) / width) : 0;
  for (std::int64_t index = 0; index < length; ++index) {
    std::uint32_t point = 0;
    std::memcpy(&point, characters + index * width, width);
    buffer.add_code_point(point);
  }
}

const char* thread_state() {
  return layout && Py_IsInitialized() ? PyGILState_GetThisThreadState() : nullptr;
}

std::uint64_t identity_of(const char* code) {
  return (field<std::uint64_t>(code, layout->code_file) * 31 +
          field<std::uint64_t>(code, layout->code_file + 8)) *
             31 +
         field<std::uint64_t>(code, code_lines());
}

Running instruction_in(const char* frame, const char* code, PointerAt pointer_at) {
  if (layout->minor < 11) {
    const auto index = field<unsigned>(frame, layout->frame_instruction);
    return {code, nullptr, static_cast<int>(index * (layout->minor == 10 ? 2 : 1))};
  }
  const char* instructions = code + field<std::int64_t>(PyCode_Type, shift + type_basic_size);
  if (const std::int64_t copy = layout->frame_copy == absent ? 0 : field<int>(frame, layout->frame_copy)) {
    // The list of copies, which starts with its length, is named just before the first.
    const char* copies = pointer_at(instructions - sizeof code);
    instructions = copies ? pointer_at(copies + (copy + 1) * std::int64_t{sizeof code}) : nullptr;
  }
  return {code, instructions, static_cast<int>(pointer(frame, layout->frame_instruction) - instructions)};
}

int minor_version() {
  return layout ? layout->minor : 0;
}

bool is_tested_build() {
  if (!layout || _Py_NegativeRefcount) return false;
  const char* version = Py_GetVersion();  // "3.12.4 (main, ..." and not "3.14.0a1 (..."
  const char after_numbers = version[std::strspn(version, "0123456789.")];
  return after_numbers == ' ' || after_numbers == '+';
}

bool has_one_interpreter() {
  return PyInterpreterState_Next(PyInterpreterState_Head()) == nullptr;
}

std::size_t running(std::span<Running> frames) {
  std::size_t count = 0;
  for_each_frame([&](Running frame) {
    frame.offset = std::max(0, frame.offset);
    if (count < frames.size()) frames[count++] = frame;
  });
  return count;
}

std::uint64_t current_task() {
  return for_each_frame([](const Running&) {});
}

std::uintptr_t interpreter_address() {
  return layout ? reinterpret_cast<std::uintptr_t>(&PyCode_Addr2Line) : 0;
}

bool is_running() {
  return unknown_version || innermost_frame();
}

bool knows_timers() {
  return time_methods.load(std::memory_order_relaxed) != nullptr;
}

const char* timer_at(std::uintptr_t function) {
  for (const Method* method = find_time_methods(); method && method->name; ++method) {
    if (method->function != function) continue;
    const std::string_view name = method->name;
    for (const char* timer :
         {"time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime"}) {
      if (name.starts_with(timer)) return method->name;
    }
  }
  return nullptr;
}

std::uint32_t site(ThreadLog& log, std::uint32_t native) {
  if (unknown_version) {
    if (const std::uint32_t run = process.run;
        version_reported_in != run && version_reported_in.exchange(run) != run) {
      log.append(records::Note{.topic = records::Topic::unknown_python}, unknown_version);
    }
    return native;
  }
  std::uint64_t key = key_of(Key::python, native);
  bool any = false;
  const std::uint64_t task = for_each_frame([&](const Running& frame) {
    const auto [code, instructions, offset] = frame;
    constexpr int function_flag = 1;
    key = key * 31 + identity_of(code);
    // Reading every frame's name would cost more than the launch.
    if (!any || (flags_of(code) & function_flag) == 0) key = with_file_name(key, code);
    key = mix(key, reinterpret_cast<std::uintptr_t>(code) + (static_cast<std::uint64_t>(offset) << 40));
    any = true;
  });
  if (!any) return native;
  log.set_task(task);
  if (const std::uint32_t id = log.known(key)) return id;

  const SlowPath slow(log);
  const std::uint32_t id = log.define(key);
  for_each_frame([&](const Running& frame) {
    const auto [code, instructions, offset] = frame;
    TextBuffer text;
    add_text(text, pointer(code, layout->code_file + 8));
    text.add_code_point(0);
    add_text(text, pointer(code, layout->code_file));
    log.append(
        records::PythonFrame{.id = id,
                             .native = native,
                             .line = static_cast<std::uint32_t>(std::max(0, PyCode_Addr2Line(code, offset))),
                             .offset = static_cast<std::uint64_t>(std::max(0, offset))},
        text.view());
  });
  return id;
}

}  // namespace truelap::spool::python
