#include "core/sections/cycles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/sections/kernels.h"
#include "core/sections/runs_data.h"

namespace truelap::sections {
namespace {

using cycles::Derivation;
using cycles::Reconciliation;
using statistics::nearest_duration;

/// A bar this many times the duration would leave the others too short to compare.
constexpr double dwarfing_ratio = 4;

const char* standing_of(const Reconciliation& kernel, const Derivation& derivation) {
  return derivation.id == kernel.applies ? "applies" : derivation.agrees ? "agrees" : "";
}

Section reconciled_section(const Reconciliation& kernel) {
  Table table{{{""}, {"time", Column::time}, {"ratio", Column::number}, {""}, {"from", Column::wide_words}}};
  for (const auto& [label, duration] : {std::pair{"traced duration", kernel.counts.traced_ns},
                                        {"duration while counted", kernel.counts.profiled_ns}}) {
    if (duration) table.rows.push_back({label, nearest_duration(*duration), "", "", ""});
  }
  for (const Derivation& each : kernel.derivations) {
    table.rows.push_back({each.label, nearest_duration(each.ns),
                          each.ratio ? fmt::format("{:.3f}", *each.ratio) : "", standing_of(kernel, each),
                          each.formula});
  }
  return {title_of(kernel.counts), {std::move(table), List{cycles_notes(kernel)}}};
}

Data rounded(std::optional<double> value) {
  return value ? Data(nearest_duration(*value)) : Data();
}

Members sm_cycles_data(const cycles::SmCycles& counter) {
  return {{"sum", counter.sum}, {"mean", counter.mean}, {"min", counter.minimum}, {"max", counter.maximum}};
}

Members reconciled_data(const Reconciliation& kernel) {
  const cycles::KernelCounts& counts = kernel.counts;
  Members members{{"name", text_or_null(counts.name)},
                  {"shape", text_or_null(counts.shape)},
                  {"device", text_or_null(counts.device)},
                  {"launches", counts.launches},
                  {"sms", rounded(counts.sms)},
                  {"elapsed_cycles", sm_cycles_data(counts.elapsed)},
                  {"active_cycles", sm_cycles_data(counts.active)},
                  {"l2_bytes", rounded(counts.l2.bytes)},
                  {"dram_bytes", rounded(counts.dram.bytes)},
                  {"duration_ns", rounded(kernel.duration_ns)},
                  {"traced_ns", rounded(counts.traced_ns)},
                  {"profiled_ns", rounded(counts.profiled_ns)},
                  {"applies", text_or_null(kernel.applies)},
                  {"clock_hz", rounded(kernel.clock_hz)},
                  {"clock_source", text_or_null(kernel.clock_source)},
                  {"implied_clock_hz", rounded(kernel.implied_clock_hz)},
                  {"nominal_clock_hz", rounded(counts.nominal_hz)},
                  {"sampled_clock_hz", rounded(counts.sampled_hz)},
                  {"balance", name_of(kernel.balance)},
                  {"busy_sms", kernel.busy_sms},
                  {"imbalance", kernel.imbalance},
                  {"notes", items_of(kernel.notes)},
                  {"missing", items_of(kernel.missing)}};
  for (const std::string_view id : cycles::derivation_ids) {
    const Derivation* derivation = kernel.find(id);
    members.push_back({std::string(id) + "_ns", derivation != nullptr ? rounded(derivation->ns) : Data()});
  }
  return members;
}

Records cycles_records(const std::vector<Reconciliation>& kernels) {
  Records::Row columns{"name",       "shape", "sms", "busy_sms", "balance", "applies", "implied_clock_hz",
                       "duration_ns"};
  for (const std::string_view id : cycles::derivation_ids) columns.push_back(std::string(id) + "_ns");
  return {std::move(columns), [&kernels](const auto& add) {
            const auto number = [](std::optional<double> value) {
              return value ? fmt::format("{:.0f}", *value) : "";
            };
            for (const Reconciliation& kernel : kernels) {
              Records::Row cells{kernel.counts.name,
                                 kernel.counts.shape,
                                 number(kernel.counts.sms),
                                 number(kernel.busy_sms),
                                 std::string(name_of(kernel.balance)),
                                 std::string(kernel.applies),
                                 number(kernel.implied_clock_hz),
                                 number(kernel.duration_ns)};
              for (const std::string_view id : cycles::derivation_ids)
                cells.push_back(kernel.find(id) != nullptr ? number(kernel.find(id)->ns) : "");
              add(cells);
            }
          }};
}

}  // namespace

Bars derivation_bars(const Reconciliation& kernel) {
  const cycles::KernelCounts& counts = kernel.counts;
  Bars chart{counts.name.empty()
                 ? "Times derived from cycles"
                 : "Times derived from the counters of " + kernel_title(counts.name, counts.shape),
             {},
             {{"duration", tone::kernel}, {"agrees with it", nth_tone(0)}, {"does not", tone::faint}}};
  if (kernel.duration_ns) {
    const Duration duration = nearest_duration(*kernel.duration_ns);
    chart.bars.push_back({.title = counts.traced_ns ? "Traced duration" : "Profiled duration",
                          .total = format_duration(duration),
                          .pieces = {{{}, duration, tone::kernel}}});
  }
  for (const Derivation& derivation : kernel.derivations) {
    const Duration duration = nearest_duration(derivation.ns);
    std::string standing = standing_of(kernel, derivation);
    if (standing.empty() && derivation.ratio)
      standing = fmt::format("{:.3g} × the duration", *derivation.ratio);
    chart.bars.push_back({.title = std::string(derivation.label),
                          .detail = standing,
                          .total = format_duration(duration),
                          .remark = derivation.formula,
                          .pieces = {{{}, duration, derivation.agrees ? nth_tone(0) : tone::faint}},
                          .emphasised = derivation.id == kernel.applies,
                          .off_scale = derivation.ratio > dwarfing_ratio});
  }
  return chart;
}

std::vector<std::string> cycles_notes(const Reconciliation& kernel) {
  std::vector<std::string> clocks;
  for (const auto& [label, hertz] : {std::pair{"implied", kernel.implied_clock_hz},
                                     {"sampled", kernel.counts.sampled_hz},
                                     {"nominal", kernel.counts.nominal_hz}}) {
    clocks.push_back(fmt::format("{} {}", label, hertz ? cycles::format_clock(*hertz) : "unavailable"));
  }
  std::vector<std::string> notes = kernel.notes;
  notes.push_back(fmt::format("Clock: {}.", fmt::join(clocks, ", ")));
  return notes;
}

Document cycles_document(const std::vector<Reconciliation>& kernels) {
  Document document{.data = {{"schema", json_schema}, {"kernels", items_of(kernels, reconciled_data)}},
                    .records = cycles_records(kernels)};
  for (const Reconciliation& kernel : kernels) document.blocks.emplace_back(reconciled_section(kernel));
  return document;
}

void add_counters(Document& document, const Report& report, const Options& options) {
  Section section{"Cycle counters (truelap cycles shows the derivations)"};
  for (const Reconciliation& kernel :
       std::span(report.cycles).first(std::min(report.cycles.size(), most_kernels_told))) {
    Section own{title_of(kernel.counts)};
    if (kernel.implied_clock_hz)
      own.blocks.emplace_back(
          Paragraph{"The counters imply a clock of " + cycles::format_clock(*kernel.implied_clock_hz) + "."});
    if (!kernel.balance_note.empty()) own.blocks.emplace_back(Paragraph{kernel.balance_note});
    if (own.blocks.empty()) continue;
    if (options.depth >= Depth::charts) own.blocks.emplace_back(derivation_bars(kernel));
    section.blocks.emplace_back(std::move(own));
  }
  if (!section.blocks.empty()) document.blocks.emplace_back(std::move(section));
}

}  // namespace truelap::sections
