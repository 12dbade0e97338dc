#include "capture/spool/stack_cache.h"

#include <unwind.h>

#include <cstdio>

#include "capture/spool/modules.h"
#include "capture/spool/python.h"
#include "capture/spool/thread_log.h"

namespace truelap::spool {
namespace {

// Elsewhere the unwinder does not say where a return address lies, so every stack is unwound.
#ifdef __x86_64__
constexpr bool addresses_have_places = true;
#else
constexpr bool addresses_have_places = false;
#endif

struct Unwinding {
  StackCache::Entry& entry;
  const OwnStack& own_stack;
  const char* python_timer = nullptr;
  bool is_in_handler = false;
};

[[gnu::no_sanitize("address", "thread")]] _Unwind_Reason_Code add_frame(_Unwind_Context* context,
                                                                        void* data) {
  auto& [entry, own_stack, python_timer, is_in_handler] = *static_cast<Unwinding*>(data);
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  is_in_handler = was_interrupted != 0;
  if (is_in_handler) return _URC_END_OF_STACK;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const std::uintptr_t* place = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context)) - 1;
  if (entry.depth == 0 && (place < entry.base || own_stack.holds(place))) return _URC_NO_REASON;
  if (address == 0 || place < entry.base || place - entry.base > INT32_MAX) return _URC_END_OF_STACK;
  if (addresses_have_places && *place != address) return _URC_END_OF_STACK;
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
  for (std::uint32_t tries = 0; addresses_have_places && tries < deepest; ++tries) {
    const std::uint32_t index = ids.find(key);
    if (index == 0) break;
    const Entry& entry = entries_[(index - 1) % entries_.size()];
    if (entry.base != base) break;  // The entry has been reused.
    std::uint32_t level = 0;
    while (level < entry.depth && base[entry.places[level]] == entry.addresses[level]) ++level;
    if (level == entry.depth) return entry;
    key = mix(key + level, base[entry.places[level]]);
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
