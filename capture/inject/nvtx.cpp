// NVTX calls come straight here, not through CUPTI, so they work before CUDA starts and without GPU tracing.

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <array>
#include <cstdlib>

#include "capture/inject/resting.h"
#include "capture/spool/text_buffer.h"
#include "capture/spool/thread_log.h"

namespace truelap::inject {
namespace {

using records::RangeAction;
using spool::TextBuffer;

/// Domains and registered strings are both handles to text that lives as long as the process.
struct Interned {
  const Interned* next;
  char text[1];
};
std::array<std::atomic<const Interned*>, 1024> interned_texts;

// Marks the id of a started range that is the capture range.
constexpr nvtxRangeId_t opens_capture = nvtxRangeId_t{1} << 63;
std::atomic<nvtxRangeId_t> last_range = 0;

/// How deep a thread's pushed ranges are in one domain, and at which depth the capture range is.
struct Nesting {
  const Interned* domain;
  int depth;
  int capture_depth;
};
thread_local std::array<Nesting, 16> nestings;

Nesting& nesting_of(const Interned* domain) {
  Nesting* unused = &nestings.back();
  for (Nesting& nesting : nestings) {
    if (nesting.depth > 0 && nesting.domain == domain) return nesting;
    if (nesting.depth == 0) unused = &nesting;
  }
  return *unused = {.domain = domain};
}

void add_message(TextBuffer& text, const char* message) {
  if (message) text.add(message);
}

void add_message(TextBuffer& text, const wchar_t* message) {
  for (; message && *message; ++message) text.add_code_point(*message);
}

void add_message(TextBuffer& text, const nvtxEventAttributes_t* event) {
  if (!event) return;
  if (event->messageType == NVTX_MESSAGE_TYPE_ASCII) add_message(text, event->message.ascii);
  if (event->messageType == NVTX_MESSAGE_TYPE_UNICODE) add_message(text, event->message.unicode);
  if (event->messageType == NVTX_MESSAGE_TYPE_REGISTERED && event->message.registered) {
    text.add(reinterpret_cast<const Interned*>(event->message.registered)->text);
  }
}

template <class Message>
const Interned* intern(Message message) {
  TextBuffer buffer;
  add_message(buffer, message);
  const std::string_view text = buffer.view();
  auto& bucket = interned_texts[spool::mix_bytes(0, text) % interned_texts.size()];
  for (const Interned* known = bucket; known; known = known->next) {
    if (known->text == text) return known;
  }
  auto* added = static_cast<Interned*>(std::calloc(1, sizeof(Interned) + text.size()));
  if (!added) return nullptr;
  std::memcpy(&added->text, text.data(), text.size());
  while (!bucket.compare_exchange_weak(added->next, added)) {
  }
  return added;
}

void log_range(RangeAction action, std::uint64_t key, std::string_view text = {}) {
  if (!spool::recording()) return;
  if (const spool::CurrentLog log; log) {
    log->append(records::Range{.action = action, .time = spool::now(), .key = key}, text);
  }
}

/// Logs the start of a range, and returns whether it opened the capture range.
template <class Message>
bool begin_range(RangeAction action, std::uint64_t key, const Interned* domain, Message message,
                 bool may_open) {
  TextBuffer text;
  add_message(text, message);
  const records::Control& control = *spool::process.control;
  const bool opens =
      may_open && control.range == records::CaptureRange::nvtx && text.view() == control.range_name;
  if (opens) open_range();
  if (domain) {
    text.add(" (");
    text.add(domain->text);
    text.add(")");
  }
  log_range(action, key, text.view());
  return opens;
}

template <class Message>
int push_in(const Interned* domain, Message message) {
  Nesting& nesting = nesting_of(domain);
  ++nesting.depth;
  const auto key = reinterpret_cast<std::uintptr_t>(domain);
  if (begin_range(RangeAction::push, key, domain, message, nesting.capture_depth == 0)) {
    nesting.capture_depth = nesting.depth;
  }
  return nesting.depth - 1;
}

int pop_in(const Interned* domain) {
  Nesting& nesting = nesting_of(domain);
  if (nesting.depth == 0) return -1;
  log_range(RangeAction::pop, reinterpret_cast<std::uintptr_t>(domain));
  if (nesting.depth == nesting.capture_depth) {
    nesting.capture_depth = 0;
    spool::close_range();
  }
  return --nesting.depth;
}

template <class Message>
nvtxRangeId_t start_in(const Interned* domain, Message message) {
  const nvtxRangeId_t id = ++last_range;
  return begin_range(RangeAction::start, id, domain, message, true) ? id | opens_capture : id;
}

void end_in(const Interned*, nvtxRangeId_t id) {
  log_range(RangeAction::end, id & ~opens_capture);
  if (id & opens_capture) spool::close_range();
}

template <class Message>
void mark_in(const Interned* domain, Message message) {
  begin_range(RangeAction::mark, 0, domain, message, false);
}

template <class Message>
void name_thread(std::uint32_t tid, Message message) {
  TextBuffer text;
  add_message(text, message);
  if (const spool::CurrentLog log; log) {
    log->append(records::Range{.action = RangeAction::name_thread, .key = tid}, text.view());
  }
}

template <class Message>
const Interned* register_in(const Interned*, Message message) {
  return intern(message);
}

template <auto Function, class... Arguments>
auto in_default_domain(Arguments... arguments) {
  return Function(nullptr, arguments...);
}

/// One module's function slots in one copy of NVTX: each library that uses it has its own.
class Slots {
 public:
  Slots(const NvtxExportTableCallbacks& exports, NvtxCallbackModule module) {
    if (!exports.GetModuleFunctionTable(module, &table_, &size_)) size_ = 0;
  }

  template <class Function>
  void set(unsigned id, Function* function) {
    if (id < size_ && table_[id]) *table_[id] = reinterpret_cast<NvtxFunctionPointer>(function);
  }

  template <class Message>
  void set_default_domain(unsigned mark, unsigned start, unsigned push) {
    set(mark, &in_default_domain<mark_in<Message>, Message>);
    set(start, &in_default_domain<start_in<Message>, Message>);
    set(push, &in_default_domain<push_in<Message>, Message>);
  }

 private:
  NvtxFunctionTable table_ = nullptr;
  unsigned size_ = 0;
};

void take_nvtx_calls(const NvtxExportTableCallbacks& exports) {
  using Event = const nvtxEventAttributes_t*;
  using Narrow = const char*;
  using Wide = const wchar_t*;
  Slots core(exports, NVTX_CB_MODULE_CORE);
  core.set_default_domain<Event>(NVTX_CBID_CORE_MarkEx, NVTX_CBID_CORE_RangeStartEx,
                                 NVTX_CBID_CORE_RangePushEx);
  core.set_default_domain<Narrow>(NVTX_CBID_CORE_MarkA, NVTX_CBID_CORE_RangeStartA,
                                  NVTX_CBID_CORE_RangePushA);
  core.set_default_domain<Wide>(NVTX_CBID_CORE_MarkW, NVTX_CBID_CORE_RangeStartW, NVTX_CBID_CORE_RangePushW);
  core.set(NVTX_CBID_CORE_RangeEnd, &in_default_domain<end_in, nvtxRangeId_t>);
  core.set(NVTX_CBID_CORE_RangePop, &in_default_domain<pop_in>);
  core.set(NVTX_CBID_CORE_NameOsThreadA, &name_thread<Narrow>);
  core.set(NVTX_CBID_CORE_NameOsThreadW, &name_thread<Wide>);

  Slots domains(exports, NVTX_CB_MODULE_CORE2);
  domains.set(NVTX_CBID_CORE2_DomainMarkEx, &mark_in<Event>);
  domains.set(NVTX_CBID_CORE2_DomainRangeStartEx, &start_in<Event>);
  domains.set(NVTX_CBID_CORE2_DomainRangeEnd, &end_in);
  domains.set(NVTX_CBID_CORE2_DomainRangePushEx, &push_in<Event>);
  domains.set(NVTX_CBID_CORE2_DomainRangePop, &pop_in);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringA, &register_in<Narrow>);
  domains.set(NVTX_CBID_CORE2_DomainRegisterStringW, &register_in<Wide>);
  domains.set(NVTX_CBID_CORE2_DomainCreateA, &intern<Narrow>);
  domains.set(NVTX_CBID_CORE2_DomainCreateW, &intern<Wide>);
}

}  // namespace
}  // namespace truelap::inject

extern "C" TRUELAP_EXPORT int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
  const auto* exports = static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS));
  if (!exports || !truelap::spool::process.control) return 0;
  truelap::inject::take_nvtx_calls(*exports);
  return 1;
}
