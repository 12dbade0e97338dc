// The parts of the report. To add one: write it in a file of its own, and declare and list it here.
#include <fmt/format.h>

#include "core/sections/sections.h"
#include "core/wording/headline.h"

namespace truelap::sections {

Part add_experiments, add_sweep, add_repeats, add_profiled, add_counters, add_runs, add_profile,
    add_stopwatch_data, add_records;

Document report_document(const Report& report, const Options& options) {
  Document document{"Truelap report", wording::headline_of(report)};
  const report::ReportSummary& summary = report.summary;
  document.data = {{"schema", json_schema},
                   {"headline", document.headline},
                   {"summary", Members{{"kernels", summary.kernels},
                                       {"kernel_ns", summary.kernel_sum},
                                       {"lost_records", summary.lost_records},
                                       {"complete", summary.complete}}}};
  for (Part* add : {add_experiments, add_sweep, add_repeats, add_profiled, add_counters, add_runs,
                    add_profile, add_stopwatch_data, add_records})
    add(document, report, options);
  return document;
}

std::string left_out_note(std::size_t shown, std::size_t rows) {
  if (shown >= rows) return {};
  return fmt::format("The first {} of {}; the JSON report has them all.", shown, grouped(rows));
}

}  // namespace truelap::sections
