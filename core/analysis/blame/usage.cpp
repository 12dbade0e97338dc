#include "core/analysis/blame/usage.h"

#include "core/model/text.h"

namespace truelap::blame {
namespace {

struct Sum {
  Usage usage;
  std::map<FrameId, Duration> by_line;
};

template <class Key>
std::vector<Usage> means_of(const spans::Spans& spans, const std::map<Key, Sum>& sums, std::int64_t windows) {
  std::vector<Usage> all;
  for (const auto& [key, sum] : sums) {
    Usage& usage = all.emplace_back(sum.usage);
    usage.line =
        cite(spans,
             {std::ranges::max_element(sum.by_line, {}, [](const auto& one) { return one.second; })->first});
    usage.time /= windows;
    usage.count /= static_cast<double>(windows);
    usage.bytes /= static_cast<double>(windows);
  }
  std::ranges::stable_sort(all, std::greater(), &Usage::time);
  return all;
}

}  // namespace

Usages usages_of(const spans::Spans& spans, const HostTime& host, const work::Submissions& work,
                 std::span<const Interval> windows) {
  const Trace& trace = spans.trace();
  std::map<FrameId, Sum> lines;
  std::map<NameId, Sum> kernels;
  std::map<std::tuple<NameId, HostMemory, FrameId>, Sum> copies;
  for (const Interval window : windows) {
    work.find(
        {0, work.size()}, [&](Interval extent) { return extent.overlaps(window); },
        [&](std::uint32_t at) {
          const Operation operation = work[at];
          const Work& done = trace.works[operation.work];
          const FrameId line = host.line_of(operation.call);
          const Duration inside = operation.interval().clipped(window).length();
          const double share =
              operation.interval().empty() ? 1 : 1.0 * ns(inside) / ns(operation.interval().length());
          Sum& named =
              is_kernel_time(done.kind) ? kernels[done.name] : copies[{done.name, done.memory, line}];
          if (named.by_line.empty())
            named.usage = {.name = demangle(trace.names[done.name]), .memory = done.memory};
          if (!is_kernel_time(done.kind)) named.usage.bytes += share * static_cast<double>(done.bytes);
          for (Sum* sum : {&named, &lines[line]}) {
            sum->usage.time += inside;
            sum->usage.count += share;
            sum->by_line[line] += inside;
          }
        });
  }
  return {means_of(spans, lines, std::ssize(windows)), means_of(spans, kernels, std::ssize(windows)),
          means_of(spans, copies, std::ssize(windows))};
}

}  // namespace truelap::blame
