#include "capture/spool/stack_cache.h"

#include <unwind.h>

#include <algorithm>
#include <bit>
#include <cstdio>

#include "capture/spool/modules.h"
#include "capture/spool/python.h"
#include "capture/spool/thread_log.h"

namespace truelap::spool {
namespace {

/// The frame of a function that is being unwound.
struct CalledFrame {
  const std::uintptr_t* bottom = nullptr;
  const std::uintptr_t* frame_pointer = nullptr;
};

#ifdef __aarch64__
/// The bits above these may hold a signature.
constexpr std::uintptr_t address_bits = (std::uintptr_t{1} << 48) - 1;
constexpr int frame_pointer_register = 29;

/// A function saves its return address anywhere in its frame: beside the frame pointer, if it keeps one. Null
/// if several words hold it.
const std::uintptr_t* place_of(std::uintptr_t address, const CalledFrame& frame, const std::uintptr_t* top) {
  constexpr std::ptrdiff_t most_searched = 4096;
  const auto holds_it = [address](std::uintptr_t word) { return (word & address_bits) == address; };
  if (frame.bottom <= frame.frame_pointer && frame.frame_pointer + 1 < top &&
      holds_it(frame.frame_pointer[1]))
    return frame.frame_pointer + 1;
  const bool is_sure = frame.bottom < top && top - frame.bottom <= most_searched &&
                       std::count_if(frame.bottom, top, holds_it) == 1;
  return is_sure ? std::find_if(frame.bottom, top, holds_it) : nullptr;
}
#else
constexpr std::uintptr_t address_bits = UINTPTR_MAX;
constexpr int frame_pointer_register = -1;

[[gnu::no_sanitize("address", "thread")]] const std::uintptr_t* place_of(std::uintptr_t address,
                                                                         const CalledFrame& /*frame*/,
                                                                         const std::uintptr_t* top) {
  return top[-1] == address ? top - 1 : nullptr;
}
#endif

struct Unwinding {
  StackCache::Entry& entry;
  const OwnStack& own_stack;
  const char* python_timer = nullptr;
  bool is_in_handler = false;
  CalledFrame called;
};

[[gnu::no_sanitize("address", "thread")]] _Unwind_Reason_Code add_frame(_Unwind_Context* context,
                                                                        void* data) {
  auto& [entry, own_stack, python_timer, is_in_handler, called] = *static_cast<Unwinding*>(data);
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  is_in_handler = was_interrupted != 0;
  if (is_in_handler) return _URC_END_OF_STACK;
  const auto* top = std::bit_cast<const std::uintptr_t*>(_Unwind_GetCFA(context));
  if (entry.depth == 0 && (top <= entry.base || own_stack.holds(top - 1))) return _URC_NO_REASON;
  if (address == 0 || top <= entry.base || top - entry.base > INT32_MAX) return _URC_END_OF_STACK;
  const std::uintptr_t* place = entry.depth == 0 ? entry.base : place_of(address, called, top);
  if constexpr (frame_pointer_register < 0) {
    if (!place) return _URC_END_OF_STACK;
  } else {
    called = {top, std::bit_cast<const std::uintptr_t*>(_Unwind_GetGR(context, frame_pointer_register))};
    entry.has_places = entry.has_places && place;
    if (!place) place = entry.base;
  }
  if (!python_timer) python_timer = python::timer_at(_Unwind_GetRegionStart(context));
  entry.places[entry.depth] = static_cast<std::uint32_t>(place - entry.base);
  entry.addresses[entry.depth] = address;
  return ++entry.depth == StackCache::deepest ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

[[gnu::noinline, gnu::no_sanitize("address", "thread")]] const StackCache::Entry& StackCache::find(
    ThreadLog& log, IdMap& ids) {
  const std::uintptr_t* base = static_cast<const std::uintptr_t*>(__builtin_dwarf_cfa()) - 1;
  std::uint64_t key = key_of(Key::stack, reinterpret_cast<std::uintptr_t>(base));
  const auto caller = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
  for (std::uint32_t tries = 0; tries < deepest; ++tries) {
    const std::uint32_t index = ids.find(key);
    if (index == 0) break;
    const Entry& entry = entries_[(index - 1) % entries_.size()];
    if (entry.base != base || !entry.has_places) break;  // The first: the entry has been reused.
    std::uint32_t level = 0;
    std::uintptr_t found = caller;
    while (level < entry.depth && found == entry.addresses[level] && ++level < entry.depth)
      found = base[entry.places[level]] & address_bits;
    if (level == entry.depth) return entry;
    key = mix(key + level, found);
  }
  const Entry* entry = nullptr;
  const SlowPath slow(log);
  log.own_stack().run([&] { entry = &add(log, base); });
  ids.set(key, static_cast<std::uint32_t>(entry - entries_.data()) + 1);
  return *entry;
}

const StackCache::Entry& StackCache::add(ThreadLog& log, const std::uintptr_t* base) {
  Entry& entry = entries_[next_++ % entries_.size()];
  entry.depth = 0;
  entry.base = base;
  entry.has_places = true;
  Unwinding unwinding{entry, log.own_stack()};
  _Unwind_Backtrace(add_frame, &unwinding);
  entry.has_python_timer = unwinding.python_timer != nullptr;

  // The unwinding stopped short of the last level if it met a signal's frame.
  if (unwinding.is_in_handler) entry.addresses[entry.depth] = records::signal_frame;
  const std::string_view addresses(reinterpret_cast<const char*>(entry.addresses.data()),
                                   (entry.depth + unwinding.is_in_handler) * sizeof(std::uintptr_t));
  const std::uint64_t key = mix_bytes(key_of(Key::stack), addresses);
  entry.id = log.known(key);
  if (entry.id != 0) return entry;
  for (std::uint32_t level = 0; level < entry.depth; ++level) define_module(log, entry.addresses[level]);
  records::Stack record{.id = entry.id = log.define(key)};
  if (unwinding.python_timer) {
    std::snprintf(record.python_timer, sizeof record.python_timer, "%s", unwinding.python_timer);
  }
  log.append(record, addresses);
  return entry;
}

}  // namespace truelap::spool
