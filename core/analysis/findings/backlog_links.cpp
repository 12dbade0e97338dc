#include "core/analysis/findings/backlog_links.h"

#include <algorithm>

namespace truelap::findings {
namespace {

Finding* finding_named(Stopwatch& stopwatch, std::string_view id) {
  const auto found = std::ranges::find(stopwatch.findings, id, &Finding::id);
  return found == stopwatch.findings.end() ? nullptr : &*found;
}

/// Whether a reading of `stopwatch` submitted the operation and stopped before it ended.
bool left_behind(const spans::Spans& spans, const Stopwatch& stopwatch, const Operation& operation) {
  const auto after = std::ranges::partition_point(stopwatch.readings, [&](spans::ReadingId id) {
    return spans.readings[id].first_call <= operation.call;
  });
  if (after == stopwatch.readings.begin()) return false;
  const spans::Reading& reading = spans.readings[after[-1]];
  return operation.call < reading.end_call && operation.end > reading.window.end &&
         std::ranges::count(spans.teams[reading.team].threads, spans.trace().calls[operation.call].thread) >
             0;
}

}  // namespace

std::vector<Stopwatch> with_backlogs_linked(const spans::Spans& spans, std::vector<Stopwatch> stopwatches) {
  std::vector<std::pair<spans::StopwatchId, Finding*>> early;
  for (spans::StopwatchId id = 0; id < stopwatches.size(); ++id) {
    for (const char* cause : {"stopped-early", "wrong-stream"}) {
      if (Finding* finding = finding_named(stopwatches[id], cause)) early.emplace_back(id, finding);
    }
  }
  for (spans::StopwatchId id = 0; id < stopwatches.size(); ++id) {
    Finding* absorbed = finding_named(stopwatches[id], "absorbed-backlog");
    if (absorbed == nullptr) continue;
    const Operation operation = spans.trace().operations[absorbed->evidence.operation];
    const auto source = std::ranges::find_if(
        early, [&](const auto& one) { return left_behind(spans, stopwatches[one.first], operation); });
    if (source == early.end()) continue;
    const auto [source_id, stopped] = *source;
    absorbed->evidence.related = source_id;
    if (source_id == id) {
      absorbed->with("left_by_itself", true);
      continue;
    }
    absorbed->with("left_by", stopwatches[source_id].place);
    if (stopped->evidence.related != no_id) continue;
    stopped->evidence.related = id;
    stopped->with("absorbed_by", stopwatches[id].place);
  }
  return stopwatches;
}

}  // namespace truelap::findings
