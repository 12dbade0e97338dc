#include "core/import/xla_trace.h"

#include <fmt/format.h>

#include "core/import/cuda_names.h"
#include "core/import/text/quantities.h"
#include "core/import/text/strings.h"
#include "core/model/text.h"

namespace truelap::importers {
namespace {

/// The profiler keeps no more events than this in its JSON.
constexpr std::size_t most_xla_events = 1'000'000;

template <class Key>
std::string_view name_in(const std::map<Key, std::string>& names, const Key& key) {
  const auto found = names.find(key);
  return found == names.end() ? std::string_view() : found->second;
}

Api api_of_span(std::string_view name) {
  if (name.starts_with("Memcpy")) return api_named("cuMemcpyAsync");
  if (name.starts_with("Memset")) return api_named("cuMemsetD8Async");
  const bool is_function = name.size() > 2 && name.starts_with("cu") && name[2] >= 'A' && name[2] <= 'Z';
  Api api = api_named(is_function ? name.substr(0, name.find(' ')) : "cuLaunchKernel");
  if (queries(api.kind)) api.kind = ApiKind::other;  // There are no return codes.
  return api;
}

}  // namespace

void XlaTrace::add(const KinetoEvent& event) {
  const auto id = [](std::int64_t value) {
    return static_cast<std::uint32_t>(std::max<std::int64_t>(value, 0));
  };
  spans_.push_back({{event.start, event.start + event.duration},
                    event.pid,
                    event.tid,
                    id(event.correlation),
                    id(event.context),
                    &*texts_.emplace(event.name).first,
                    &*texts_.emplace(event.details).first,
                    event.is_step});
}

/// Details are such as "regs:32 static_shared:0 dynamic_shared:0 grid:4,1,1 block:128,1,1" or "size:4
/// async:1".
Work XlaTrace::work_of(const Span& span) {
  const std::string_view name = *span.name, details = *span.details;
  const auto number = [details](const char* key) {
    return leading_integer<std::uint64_t>(after(details, key)).value_or(0);
  };
  if (name.starts_with("Memset"))
    return {.kind = WorkKind::memset, .name = builder_.name("Memset"), .bytes = number("num_bytes:")};
  if (name.starts_with("Memcpy")) {
    const bool has_direction = name.size() == 9 && name[7] == '2';
    return {.kind = WorkKind::copy,
            .name = builder_.name(has_direction ? fmt::format("Copy {}to{}", name[6], name[8]) : "Copy"),
            .bytes = number("size:")};
  }
  return {WorkKind::kernel,
          builder_.name(name),
          parse_dimensions(after(details, "grid:")),
          parse_dimensions(after(details, "block:")),
          static_cast<std::uint32_t>(number("regs:")),
          number("static_shared:") + number("dynamic_shared:")};
}

Imported XlaTrace::finish(const std::map<std::int64_t, std::string>& process_names,
                          const ThreadNames& thread_names, std::vector<Notice> notices) && {
  std::ranges::move(notices, std::back_inserter(builder_.draft().notices));
  const ProcessId process = builder_.process(0);
  std::uint64_t left_out = 0;
  for (const Span& span : spans_) {
    const std::string_view owner = name_in(process_names, span.pid),
                           row = name_in(thread_names, std::pair(span.pid, span.tid));
    const std::optional<int> gpu = leading_integer<int>(after(owner, "/device:GPU:"));
    if (gpu && row.starts_with("Stream #")) {
      const Stream stream{process, builder_.device(*gpu), span.context, static_cast<std::uint64_t>(span.tid)};
      builder_.add_operation(span.time, builder_.stream(stream), builder_.work(work_of(span)),
                             {process, span.correlation});
    } else if (!gpu && (span.correlation != 0 || span.is_step)) {
      const ThreadId thread = builder_.thread(process, span.tid);
      builder_.draft().threads[thread].name = row.substr(0, row.find('/'));
      if (span.is_step)
        builder_.add_range(span.time, thread, builder_.name(*span.name));
      else
        builder_.add_call(span.time, thread, builder_.api(api_of_span(*span.name)), 0,
                          {process, span.correlation});
    } else {
      ++left_out;
    }
  }
  if (builder_.draft().operations.empty()) return nullptr;
  if (left_out > 0) {
    builder_.note(
        "left-out",
        fmt::format("Not imported: {} (the framework's own, and those that cover the kernels again).",
                    counted(left_out, "span", "spans")));
  }
  if (spans_.size() >= most_xla_events) {
    builder_.draft().info.complete = false;
    builder_.note("truncated",
                  "The profiler keeps a million events in this file and drops the rest. Trace fewer steps.");
  }
  return std::move(builder_).finish(std::nullopt);
}

}  // namespace truelap::importers
