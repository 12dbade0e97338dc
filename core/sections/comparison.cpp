#include "core/sections/comparison.h"

#include <fmt/format.h>

#include "core/sections/runs_data.h"

namespace truelap::sections {
namespace {

using runs::Change;
using runs::ComparedSubject;
using runs::Comparison;
using runs::SubjectKind;

/// Changes are always listed; this bounds the rest.
constexpr std::size_t most_unchanged_kernels = 15;

Tone tone_of_change(Change change) {
  switch (change) {
    case Change::faster: return tone_of(Mood::good);
    case Change::slower: return tone_of(Mood::bad);
    case Change::ambiguous: return tone_of(Mood::warning);
    default: return tone::faint;
  }
}

Table empty_table(const char* subjects) {
  return {{{"Result"},
           {subjects, Column::wide_words},
           {"A", Column::time},
           {"B", Column::time},
           {fmt::format("Change ({:.0f}% interval)", 100 * runs::comparison_confidence), Column::number}}};
}

std::vector<Cell> compared_cells(const ComparedSubject& row) {
  std::string title = row.title();
  if (row.subject.kind == SubjectKind::kernel && !row.a.empty() && !row.b.empty() &&
      row.a.front().count != row.b.front().count)
    title += fmt::format("  ({} launches, then {})", row.a.front().count, row.b.front().count);
  return {{name_of(row.change), tone_of_change(row.change)},
          title,
          row.a.empty() ? Cell() : Cell(row.a_typical),
          row.b.empty() ? Cell() : Cell(row.b_typical),
          row.relative ? Cell(runs::format_relative(*row.relative), row.relative->value) : Cell()};
}

Members compared_data(const ComparedSubject* row) {
  return subject_data(row->subject, {{"at", text_or_null(row->at)},
                                     {"group", text_or_null(row->subject.group)},
                                     {"change", name_of(row->change)},
                                     {"a_ns", null_unless(!row->a.empty(), row->a_typical)},
                                     {"b_ns", null_unless(!row->b.empty(), row->b_typical)},
                                     {"relative", estimate_data(row->relative)},
                                     {"noise_assumed", row->noise_assumed},
                                     {"cause", cause_data(row->cause)},
                                     {"a", items_of(row->a, value_data)},
                                     {"b", items_of(row->b, value_data)}});
}

Records::Row compared_record(const ComparedSubject& row) {
  const auto part = [&row](double statistics::Estimate::*member) {
    return row.relative ? fmt::format("{:.6f}", *row.relative.*member) : "";
  };
  const bool is_group = !row.subject.group.empty();
  return {std::string(is_group ? "group" : name_of(row.subject.kind)),
          row.subject.id,
          row.subject.name,
          is_group ? row.subject.group : row.subject.detail,
          row.at,
          std::string(name_of(row.change)),
          std::string(row.cause ? row.cause->id : ""),
          row.a.empty() ? "" : std::to_string(ns(row.a_typical)),
          row.b.empty() ? "" : std::to_string(ns(row.b_typical)),
          part(&statistics::Estimate::value),
          part(&statistics::Estimate::low),
          part(&statistics::Estimate::high)};
}

}  // namespace

void add_compared(std::vector<Block>& blocks, const Comparison& comparison) {
  for (const SubjectKind kind : {SubjectKind::stopwatch, SubjectKind::kernel}) {
    const bool kernels = kind == SubjectKind::kernel;
    Table table = empty_table(kernels ? "Kernel, each launch" : "Stopwatch");
    List causes;
    std::size_t unchanged = 0;
    for (const ComparedSubject& row : comparison.subjects) {
      if (row.subject.kind != kind || (kernels && !row.cause && ++unchanged > most_unchanged_kernels))
        continue;
      table.rows.push_back(compared_cells(row));
      if (row.cause && (!kernels || !row.cause->id.empty()))
        causes.items.push_back(row.title() + ": " + cause_of(row));
    }
    if (unchanged > most_unchanged_kernels) {
      table.footnote =
          fmt::format("{} smaller kernels with no proved change are left out; JSON and CSV have all.",
                      unchanged - most_unchanged_kernels);
    }
    blocks.emplace_back(std::move(table));
    blocks.emplace_back(std::move(causes));
  }
}

void add_changed_conditions(std::vector<Block>& blocks, const Comparison& comparison) {
  List changes;
  for (const runs::ConditionChange& change : comparison.conditions)
    changes.items.push_back(fmt::format("{}: {} in A, {} in B", change.what, change.a, change.b));
  if (!changes.items.empty()) blocks.emplace_back(Section{"What else differs", {std::move(changes)}});
}

Members comparison_data(const Comparison& comparison) {
  std::vector<const ComparedSubject*> stopwatches, groups, kernels;
  for (const ComparedSubject& row : comparison.subjects)
    (row.subject.kind == SubjectKind::kernel ? kernels
     : row.subject.group.empty()             ? stopwatches
                                             : groups)
        .push_back(&row);
  const auto condition = [](const runs::ConditionChange& change) {
    return Members{{"what", change.what}, {"a", change.a}, {"b", change.b}};
  };
  return {{"schema", json_schema},
          {"headline", comparison.headline},
          {"threshold", comparison.threshold},
          {"confidence", runs::comparison_confidence},
          {"a_runs", comparison.a_runs},
          {"b_runs", comparison.b_runs},
          {"stopwatches", items_of(std::move(stopwatches), compared_data)},
          {"groups", items_of(std::move(groups), compared_data)},
          {"kernels", items_of(std::move(kernels), compared_data)},
          {"conditions", items_of(comparison.conditions, condition)},
          {"notes", items_of(comparison.notes)}};
}

Table comparison_table(const Comparison& comparison) {
  Table table = empty_table("Stopwatch or kernel");
  table.columns.push_back({"What moved"});
  for (const ComparedSubject& row : comparison.subjects) {
    table.rows.push_back(compared_cells(row));
    std::string moved = row.cause ? wording::describe_shifts(row.cause->terms) : "";
    if (row.subject.kind == runs::SubjectKind::kernel && !row.a.empty() && !row.b.empty() &&
        row.a.front().count != row.b.front().count)
      moved = fmt::format("{} launches, then {}", row.a.front().count, row.b.front().count);
    table.rows.back().emplace_back(std::move(moved));
  }
  return table;
}

std::string cause_of(const ComparedSubject& row) {
  if (!row.cause) return {};
  return wording::tell(*row.cause).message +
         (row.cause->id.empty() ? "" : fmt::format(" Cause: {}.", row.cause->id));
}

std::vector<Block> comparison_notes(const Comparison& comparison) {
  std::vector<Block> blocks;
  add_changed_conditions(blocks, comparison);
  blocks.emplace_back(List{comparison.notes});
  return blocks;
}

Document comparison_document(const Comparison& comparison) {
  Document document{.headline = comparison.headline, .data = comparison_data(comparison)};
  add_compared(document.blocks, comparison);
  for (Block& block : comparison_notes(comparison)) document.blocks.push_back(std::move(block));
  document.records = {
      {"kind", "id", "name", "detail", "at", "change", "cause", "a_ns", "b_ns", "relative", "low", "high"},
      [&comparison](const auto& add) {
        for (const ComparedSubject& row : comparison.subjects) add(compared_record(row));
      }};
  return document;
}

}  // namespace truelap::sections
