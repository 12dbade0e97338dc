// PyTorch profiler traces: Chrome's trace format, written by Kineto, for one process.

#include <fmt/format.h>

#include <span>

#include "core/import/cuda_names.h"
#include "core/import/kineto_json.h"
#include "core/import/kineto_stacks.h"
#include "core/import/timeline_builder.h"
#include "core/import/xla_trace.h"
#include "core/model/error.h"
#include "core/model/parallel.h"
#include "core/model/text.h"

namespace truelap::importers {
namespace {

class KinetoImporter {
 public:
  void add(const KinetoEvent& event) {
    using enum KinetoEvent::Kind;
    const SourceSpan span{event.start, event.start + event.duration};
    switch (event.kind) {
      case kernel:
        return add_operation(
            span, event,
            {WorkKind::kernel, builder_.name(event.name), event.grid, event.block, known(event.registers)});
      case copy: return add_operation(span, event, {WorkKind::copy, builder_.name(copy_name(event.name))});
      case memset: return add_operation(span, event, {WorkKind::memset, builder_.name("Memset")});
      case call:
        return builder_.add_call(span, thread_of(event), api_of(event.name), 0,
                                 correlation(event.correlation));
      case python_function: return stacks_.add_python(tid_of(event), span, event.name);
      case framework_operator:
        // Old traces have no category for annotations.
        if (!event.name.starts_with("ProfilerStep#"))
          return stacks_.add_operator(tid_of(event), span, event.name);
        [[fallthrough]];
      case annotation: return builder_.add_range(span, thread_of(event), builder_.name(event.name));
      case wait:
      case event_record: return add_arguments(event);
      case process_name: process_names_[event.pid] = event.name; return;
      case thread_name: thread_names_[{event.pid, tid_of(event)}] = event.name; return;
      case uncategorised: return xla_.add(event);
      case other: return;
    }
  }

  Imported finish(const KinetoOutline& outline, std::uint64_t left_out, std::uint64_t mended) && {
    Trace& trace = builder_.draft();
    left_out += xla_.size();
    std::vector<Notice> notices;
    if (mended > 0) {
      notices.push_back(
          {"mended-names",
           fmt::format("The profiler wrote {} that JSON does not allow. The letters at fault were replaced.",
                       counted(mended, "name", "names"))});
    }
    if (!outline.is_kineto && trace.operations.empty() && trace.calls.empty()) {
      if (Imported other = std::move(xla_).finish(process_names_, thread_names_, notices)) return other;
      throw Error("it is a Chrome trace, but has none of the CUDA events of PyTorch, JAX or TensorFlow");
    }
    std::ranges::move(notices, std::back_inserter(trace.notices));
    const std::int64_t pid = pid_.value_or(0);
    trace.info.host = outline.host;
    trace.processes[process_] = {pid, process_names_[pid], outline.host, outline.rank};
    for (Thread& thread : trace.threads) thread.name = thread_names_[{pid, thread.tid}];
    std::map<int, const Device*> described;
    for (const Device& device : outline.devices) described[device.ordinal] = &device;
    for (Device& device : trace.devices) {
      if (described.contains(device.ordinal)) device = *described[device.ordinal];
    }
    if (has_other_processes_) {
      builder_.forget_correlations();
      builder_.note("several-processes",
                    "The file mixes several processes and does not say whose each kernel is, so "
                    "kernels are not tied to their launches. Import each rank's own file instead.");
    }
    if (left_out > 0) {
      builder_.note("left-out",
                    fmt::format("Not imported: {} (those that are no CUDA call, GPU work, annotation, "
                                "operator or Python function).",
                                counted(left_out, "span", "spans")));
    }
    std::move(stacks_).finish();
    return std::move(builder_).finish(outline.base_time);
  }

 private:
  static std::uint32_t known(std::int64_t value) { return value < 0 ? 0 : static_cast<std::uint32_t>(value); }
  /// For a thread that it does not know, Kineto writes the low half of a pthread_t as a signed number.
  static std::int64_t tid_of(const KinetoEvent& event) {
    return event.tid < 0 ? static_cast<std::uint32_t>(event.tid) : event.tid;
  }
  Correlation correlation(std::int64_t id) const { return {process_, known(id)}; }

  ThreadId thread_of(const KinetoEvent& event) {
    if (event.kind == KinetoEvent::Kind::call) {
      has_other_processes_ |= has_calls_ && pid_ != event.pid;
      has_calls_ = true;
    }
    if (!pid_ || event.kind == KinetoEvent::Kind::call) pid_ = event.pid;
    return builder_.thread(process_, tid_of(event));
  }

  /// Events on the GPU have the device for a process id and the stream for a thread id.
  StreamId stream_of(const KinetoEvent& event, std::int64_t number) {
    return builder_.stream({process_, builder_.device(event.device < 0 ? event.pid : event.device),
                            known(event.context), known(number)});
  }

  ApiId api_of(std::string_view name) {
    if (const auto place = apis_.find(name); place != apis_.end()) return place->second;
    Api api = api_named(name);
    // With no return codes, a query that found the work unfinished would pass for a wait.
    if (queries(api.kind)) api.kind = ApiKind::other;
    return apis_[std::string(name)] = builder_.api(api);
  }

  void add_operation(SourceSpan span, const KinetoEvent& event, Work work) {
    work.bytes = std::max<std::int64_t>(event.bytes, 0);
    builder_.add_operation(span, stream_of(event, event.stream < 0 ? event.tid : event.stream),
                           builder_.work(work), correlation(event.correlation));
  }

  void add_arguments(const KinetoEvent& event) {
    const auto stream = [&](std::int64_t number) {
      return number < 0 || number == UINT32_MAX ? no_id : stream_of(event, number);
    };
    const EventId id = event.event < 0 ? no_id : builder_.event(process_, event.event);
    builder_.add_arguments(correlation(event.correlation), stream(event.stream), id);
    if (event.record_correlation > 0)
      builder_.add_arguments(correlation(event.record_correlation), stream(event.record_stream), id);
  }

  TimelineBuilder builder_{"PyTorch profiler", TimelineBuilder::Zero::long_ago};
  KinetoStacks stacks_{builder_};
  XlaTrace xla_;
  ProcessId process_ = builder_.process(0);
  std::optional<std::int64_t> pid_;
  bool has_calls_ = false;
  bool has_other_processes_ = false;
  std::map<std::string, ApiId, std::less<>> apis_;
  std::map<std::int64_t, std::string> process_names_;
  std::map<std::pair<std::int64_t, std::int64_t>, std::string> thread_names_;
};

/// Batches that are cut, parsed and added together.
struct KinetoRound {
  static constexpr std::size_t most = 8;
  std::array<EventBatch, most> batches;
  std::array<KinetoParser, most> parsers;
  std::size_t size = 0;
};

Imported read_chrome_trace(InputFile& file, NameMender* mender, const Progress& progress) {
  EventBatches source(file, mender);
  KinetoImporter importer;
  // While one round is parsed, the round before it is added and its place filled with the round after.
  std::array<KinetoRound, 2> rounds;
  for (std::size_t turn = 0; turn == 0 || rounds[0].size + rounds[1].size > 0; ++turn) {
    KinetoRound& parsed = rounds[turn % 2];
    KinetoRound& cut = rounds[1 - turn % 2];
    in_parallel(1 + cut.size, {}, [&](std::size_t task, const Progress&) {
      if (task > 0) return cut.parsers[task - 1].parse(cut.batches[task - 1]);
      for (const KinetoParser& parser : std::span(parsed.parsers).first(parsed.size)) {
        for (const KinetoEvent& event : parser.events) importer.add(event);
      }
      parsed.size = 0;
      while (parsed.size < KinetoRound::most && source.next(parsed.batches[parsed.size])) ++parsed.size;
    });
    progress(0.9 * file.fraction_read());
  }
  const KinetoOutline outline = parse_kineto_outline(source.outline());
  if (!source.found_events())
    throw Error("it is JSON, but not a PyTorch profiler trace: it has no \"traceEvents\"");
  std::uint64_t left_out = 0;
  for (const KinetoRound& round : rounds) {
    for (const KinetoParser& parser : round.parsers) left_out += parser.left_out;
  }
  return std::move(importer).finish(outline, left_out, mender == nullptr ? 0 : mender->mended());
}

}  // namespace

Imported import_chrome_trace(InputFile& file, const std::filesystem::path& path, const Progress& progress) {
  try {
    return read_chrome_trace(file, nullptr, progress);
  } catch (const Error& first) {
    InputFile again(path);
    NameMender mender;
    try {
      return read_chrome_trace(again, &mender, progress);
    } catch (const Error&) {
      if (mender.mended() > 0) throw;
      throw Error(first.what());
    }
  }
}

}  // namespace truelap::importers
