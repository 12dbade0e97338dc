#include "core/report/counted_cache.h"

#include "core/model/text.h"

namespace truelap::report {

std::pair<std::string, std::string> main_kernel_of(const Analysis& analysis, const Stopwatch& stopwatch) {
  const Reading typical = analysis.readings[stopwatch.typical];
  const work::Submissions& submitted = analysis.spans().submissions(typical);
  const WorkId id = submitted.longest_work(submitted.of_calls(typical.first_call, typical.end_call));
  if (id == no_id) return {};
  const Work& work = analysis.trace->works[id];
  return {demangle(analysis.trace->names[work.name]), work::shape_of(work)};
}

const cycles::KernelCounts* counts_of(const Analysis& analysis, const Stopwatch& stopwatch,
                                      const std::vector<cycles::Reconciliation>& kernels) {
  const std::pair<std::string, std::string> main = main_kernel_of(analysis, stopwatch);
  const auto found = std::ranges::find_if(kernels, [&main](const cycles::Reconciliation& one) {
    return one.counts.name == main.first && one.counts.shape == main.second;
  });
  return found == kernels.end() ? nullptr : &found->counts;
}

void add_counted_cache_findings(Analysis& analysis, const std::vector<cycles::Reconciliation>& kernels) {
  // A kernel that streams through memory has about as many bytes in DRAM as in L2.
  constexpr double most_dram_share = 0.25;
  std::vector<bool> is_seen(analysis.stopwatches.size());
  for (std::uint32_t id = 0; id < analysis.figures.size() && !kernels.empty(); ++id) {
    const Figure& figure = analysis.figures[id];
    if (!figure.per_second(numbers::Quantity::bytes) || is_seen[figure.stopwatch]) continue;
    is_seen[figure.stopwatch] = true;
    Stopwatch& stopwatch = analysis.stopwatches[figure.stopwatch];
    const cycles::KernelCounts* counts = counts_of(analysis, stopwatch, kernels);
    if (counts == nullptr || !counts->dram.bytes || !counts->l2.bytes || *counts->l2.bytes <= 0) continue;
    const double share = *counts->dram.bytes / *counts->l2.bytes;
    if (share > most_dram_share) continue;
    std::erase_if(stopwatch.findings, [](const Finding& one) { return one.id == "warm-cache"; });
    Finding finding{.id = "warm-cache",
                    .size = analysis.readings[stopwatch.typical].ledger[Term::kernels],
                    .readings = static_cast<std::uint32_t>(stopwatch.readings.size()),
                    .evidence = {.reading = stopwatch.typical, .figure = id}};
    stopwatch.findings.push_back(finding.with("printed", figure.text).with("dram_share", share));
  }
}

}  // namespace truelap::report
