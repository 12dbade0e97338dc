#include <array>
#include <cstring>

#include "capture/launch/spool_reader.h"
#include "core/model/error.h"
#include "tests/fuzz/fuzzing.h"

namespace truelap {
namespace {

template <class Value>
void append_bytes(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Random bytes would seldom name an id that exists, so most words are small and a few are extreme.
std::uint32_t choose_word(Choices& choose) {
  constexpr std::array<std::uint32_t, 4> extremes{UINT32_MAX, INT32_MAX, 0x8000'0000, 0x0001'0001};
  const std::uint8_t choice = choose.byte();
  if (choice < 128) return 0;
  if (choice < 224) return choice % 12;
  return choice < 248 ? static_cast<std::uint32_t>(ns(choose.length())) : extremes[choice % 4];
}

template <class Record>
void append_record(std::string& log, Choices& choose) {
  records::Tag tag = Record{}.tag;
  tag.tail = choose.byte() < 192 ? 0 : choose.id(40);
  const std::size_t end = log.size() + sizeof(Record) + records::padded(tag.tail);
  append_bytes(log, tag);
  while (log.size() < end) append_bytes(log, choose_word(choose));
}

std::string choose_log(Choices& choose) {
  using namespace records;
  constexpr std::array appenders{append_record<Module>,
                                 append_record<Stack>,
                                 append_record<PythonFrame>,
                                 append_record<records::ClockRead>,
                                 append_record<records::Api>,
                                 append_record<records::Device>,
                                 append_record<records::Stream>,
                                 append_record<records::Call>,
                                 append_record<Elapsed>,
                                 append_record<Created>,
                                 append_record<records::Work>,
                                 append_record<records::Operation>,
                                 append_record<records::Overhead>,
                                 append_record<Stamp>,
                                 append_record<records::Range>,
                                 append_record<Note>};
  LogHeader header{.pid = static_cast<int>(choose.id(2)),
                   .tid = static_cast<int>(choose.id(3)),
                   .image = choose.id(2),
                   .lost = choose_word(choose)};
  std::string body;
  while (!choose.empty() && choose.byte() != 255) appenders[choose.id(appenders.size())](body, choose);
  header.written = body.size();
  std::string log;
  append_bytes(log, header);
  log += body;
  // Then damage of any kind, the header included.
  while (choose.byte() > 224)
    log[(choose.byte() * 256 + choose.byte()) % log.size()] = static_cast<char>(choose.byte());
  if (choose.byte() > 240) log.resize((choose.byte() * 256 + choose.byte()) % log.size());
  return log;
}

}  // namespace
}  // namespace truelap

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace truelap;
  Choices choose(data, size);
  records::Control control;
  for (std::int64_t* time : {&control.zero, &control.from, &control.until, &control.ended}) {
    if (choose.byte() > 192)
      *time = static_cast<std::int64_t>(std::uint64_t{choose_word(choose)} << 32 | choose_word(choose));
  }
  control.trace_gpu = choose.byte() < 224;
  control.limit_reached = choose.byte() > 224;
  control.range = static_cast<records::CaptureRange>(choose.byte() / 64);
  std::vector<std::string> logs;
  while (!choose.empty() && logs.size() < 4) logs.push_back(choose_log(choose));
  try {
    launch::ModuleFiles modules(false);
    TraceBuilder builder;
    std::vector<launch::LogBytes> files(logs.size());
    std::ranges::transform(logs, files.begin(), launch::LogBytes::of_whole_file);
    launch::add_logs(control, files, modules, builder);
    std::move(builder).finish();
  } catch (const Error&) {
    std::abort();  // Damage to a log must become a gap: the rest of the recording is still wanted.
  }
  return 0;
}
