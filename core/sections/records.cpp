// The report as one flat table. docs/files.md has the columns.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/sections/sections.h"
#include "core/wording/headline.h"
#include "core/wording/stopwatches.h"

namespace truelap::sections {
namespace {

/// What is unknown, or does not apply to its kind of record, stays empty.
struct Record {
  std::string kind;
  std::string id;
  std::string name;
  std::string detail;
  std::uint64_t count = 0;
  std::optional<Duration> kernel_sum;
  std::optional<Reading> reading;
  std::string_view verdict;
  std::string findings;
  std::string message;
};

Records::Row cells_of(std::size_t run, const Record& record) {
  const auto number = [](bool is_known, Duration value) { return is_known ? std::to_string(ns(value)) : ""; };
  const Reading reading = record.reading.value_or(Reading{});
  const bool has_ledger = record.reading && reading.has_ledger();
  Records::Row cells{
      std::to_string(run + 1),
      record.kind,
      record.id,
      record.name,
      record.detail,
      record.count > 0 ? std::to_string(record.count) : "",
      std::string(record.verdict),
      number(record.reading.has_value(), reading.window.start.time_since_epoch()),
      number(record.reading && !reading.failed, reading.value),
      number(has_ledger || record.kernel_sum, record.kernel_sum.value_or(reading.own.kernel_sum)),
      number(has_ledger, reading.missed)};
  for (const TermInfo& term : all_terms) cells.push_back(number(has_ledger, reading.ledger[term.term]));
  cells.push_back(record.findings);
  cells.push_back(record.message);
  return cells;
}

void list_records(const RunReport& run, bool with_readings, const std::function<void(const Record&)>& add) {
  const Analysis& analysis = run.analysis;
  for (const StopwatchId id : run.order) {
    const Stopwatch& stopwatch = analysis.stopwatches[id];
    std::vector<std::string_view> ids;
    ids.reserve(stopwatch.findings.size());
    for (const Finding& finding : stopwatch.findings) ids.push_back(finding.id);
    add({"stopwatch",
         stopwatch.id,
         stopwatch.place,
         stopwatch.timer,
         stopwatch.readings.size(),
         {},
         analysis.readings[stopwatch.typical],
         name_of(stopwatch.verdict),
         fmt::to_string(fmt::join(ids, " ")),
         wording::summary_of(analysis, stopwatch)});
    for (const verdicts::Group& group : stopwatch.groups)
      add({"group",
           stopwatch.id,
           stopwatch.place,
           group.label,
           group.readings.size(),
           {},
           analysis.readings[group.typical],
           name_of(group.verdict)});
    if (!with_readings) continue;
    for (const ReadingId each : stopwatch.readings) {
      const Reading reading = analysis.readings[each];
      add({"reading",
           stopwatch.id,
           stopwatch.place,
           stopwatch.timer,
           1,
           {},
           reading,
           name_of(reading.verdict)});
    }
  }
  for (const KernelRow& kernel : run.kernels)
    add({"kernel", "", kernel.name, kernel.shape, kernel.launches, kernel.sum});
  for (const Notice& notice : wording::notices_of(run))
    add({.kind = "notice", .id = notice.id, .message = notice.message});
}

}  // namespace

void add_records(Document& document, const Report& report, const Options& options) {
  Records::Row columns{"run",     "record",   "id",         "name",          "detail",   "count",
                       "verdict", "start_ns", "reading_ns", "kernel_sum_ns", "missed_ns"};
  for (const TermInfo& term : all_terms) columns.push_back(fmt::format("{}_ns", term.name));
  columns.insert(columns.end(), {"findings", "message"});
  document.records = {std::move(columns), [&report, options](const auto& add) {
                        for (std::size_t run = 0; run < report.runs.size(); ++run)
                          list_records(report.runs[run], options.reading_data,
                                       [&](const Record& one) { add(cells_of(run, one)); });
                      }};
}

}  // namespace truelap::sections
