// Traced durations beside another profiler's.
#include "core/sections/kernels.h"
#include "core/wording/across_runs.h"

namespace truelap::sections {

void add_profiled(Document& document, const Report& report, const Options& /*options*/) {
  constexpr std::size_t most_told = 20;  // They come by their total time, and take three lines each.
  document.data.push_back(
      {"profiled_kernels", items_of(report.profiled, [](const runs::ProfiledKernel& kernel) {
         return Members{{"name", kernel.name},
                        {"shape", text_or_null(kernel.shape)},
                        {"tool", kernel.tool},
                        {"traced_run", kernel.traced_run},
                        {"profiled_run", kernel.profiled_run},
                        {"traced_ns", kernel.traced},
                        {"profiled_ns", kernel.profiled},
                        {"traced_mhz", kernel.traced_mhz},
                        {"profiled_mhz", kernel.profiled_mhz},
                        {"cause", name_of(kernel.cause)},
                        {"basis", name_of(kernel.basis)},
                        {"message", wording::summary_of(kernel)}};
       })});
  const std::vector<runs::ProfiledKernel>& all = report.profiled;
  if (all.empty()) return;
  Section section{"Traced durations beside another profiler's"};
  for (const runs::ProfiledKernel& kernel : std::span(all).first(std::min(all.size(), most_told)))
    section.blocks.emplace_back(
        Section{kernel_title(kernel.name, kernel.shape), {Paragraph{wording::summary_of(kernel)}}});
  if (all.size() > most_told) section.blocks.emplace_back(Paragraph{left_out_note(most_told, all.size())});
  document.blocks.emplace_back(std::move(section));
}

}  // namespace truelap::sections
