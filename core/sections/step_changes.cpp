// The part of `compare` that lines up two steps.
#include <fmt/format.h>

#include "core/sections/profile_data.h"
#include "core/sections/step_charts.h"
#include "core/wording/kernel_names.h"
#include "core/wording/profile.h"

namespace truelap::sections {
namespace {

Cell change_cell(Duration change) {
  return {(change < 0ns ? "-" : "+") + format_duration(std::chrono::abs(change)),
          static_cast<double>(ns(change))};
}

Members part_data(const report::StepPart& part) {
  Members members = citation_data(part.line);
  members.insert(members.end(), {{"kernel", text_or_null(part.kernel)},
                                 {"cause", null_unless(part.kernel.empty(), name_of(part.cause))},
                                 {"a_ns", part.a},
                                 {"b_ns", part.b}});
  return members;
}

}  // namespace

Table step_change_table(const report::StepChanges& changes) {
  constexpr std::size_t most_parts = 8, longest_name = 56;
  constexpr int least_parts = 100;  // Less than this part of a step is within the noise of any two runs.
  Table table{{{"Change", Column::time},
               {"A", Column::time},
               {"B", Column::time},
               {"Line"},
               {"In a step", Column::wide_words}}};
  Duration rest_a = changes.a, rest_b = changes.b;
  for (const report::StepPart& part : changes.parts) {
    if (table.rows.size() == most_parts ||
        least_parts * std::chrono::abs(part.b - part.a) < std::max(changes.a, changes.b))
      break;
    table.rows.push_back({change_cell(part.b - part.a), part.a, part.b, wording::place_of(part.line),
                          part.kernel.empty()
                              ? fmt::format("idle: {}", name_of(part.cause))
                              : shortened(wording::readable_name(part.kernel), longest_name)});
    rest_a -= part.a;
    rest_b -= part.b;
  }

  table.rows.push_back({change_cell(rest_b - rest_a), rest_a, rest_b, "", "all else, less what overlaps"});
  table.rows.push_back({change_cell(changes.b - changes.a), changes.a, changes.b, "", "the whole step"});
  return table;
}

void add_step_changes(Document& document, const report::StepChanges& changes) {
  document.data.push_back(
      {"step",
       Members{{"a_ns", changes.a}, {"b_ns", changes.b}, {"parts", items_of(changes.parts, part_data)}}});
  constexpr std::size_t rows_of_totals = 2;
  if (Table table = step_change_table(changes); table.rows.size() > rows_of_totals)
    document.blocks.emplace_back(Section{
        changes.is_of_first_parts ? "The mean step, early in the first run of each; later steps are left out"
                                  : "The mean step, in the first run of each",
        {std::move(table)}});
}

}  // namespace truelap::sections
