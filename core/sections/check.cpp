#include <fmt/format.h>

#include <map>

#include "core/sections/comparison.h"

namespace truelap::sections {
namespace {

std::string title_of_problem(const gate::Problem& problem) {
  return fmt::format("{}{}: {}", problem.what, problem.suppressed ? " (suppressed)" : "", problem.title);
}

std::vector<std::string> lines_of_problem(const gate::Problem& problem) {
  if (problem.suppressed) return {};
  std::vector<std::string> lines{problem.message};
  if (!problem.fix.empty()) lines.push_back("Fix: " + problem.fix);
  if (!problem.id.empty())
    lines.push_back(fmt::format("To suppress: {} {}", problem.what,
                                problem.pattern.empty() ? problem.id : problem.pattern));
  return lines;
}

Members problem_data(const gate::Problem& problem) {
  return {{"outcome", name_of(problem.outcome)}, {"what", problem.what},
          {"id", text_or_null(problem.id)},      {"title", problem.title},
          {"message", problem.message},          {"fix", problem.fix},
          {"suppressed", problem.suppressed}};
}

/// From the checkout's root if it lies there. Else it was recorded elsewhere, and the folder that the program
/// ran in is the best guess at that root.
std::string path_in_checkout(const gate::Problem& problem, const std::filesystem::path& checkout) {
  const std::filesystem::path file = (problem.folder / problem.at.file).lexically_normal();
  for (const std::filesystem::path& root : {checkout, problem.folder}) {
    const std::filesystem::path inside = file.lexically_relative(root);
    if (!inside.empty() && *inside.begin() != "..") return inside;
  }
  return file;
}

std::vector<Case> cases_of(const gate::CheckResult& result, const std::filesystem::path& checkout) {
  std::vector<Case> cases;
  std::map<std::string, int> uses;
  for (const gate::Problem& problem : result.problems) {
    // A CI system follows a case by its name, which should be the same whether it passes or fails.
    const std::string& name = problem.id.empty() ? problem.title : problem.id;
    const int use = ++uses[name];
    cases.push_back({.outcome = problem.suppressed                              ? Case::suppressed
                                : problem.outcome == gate::CheckOutcome::failed ? Case::failed
                                                                                : Case::in_doubt,
                     .name = use == 1 ? name : fmt::format("{} ({})", name, use),
                     .title = title_of_problem(problem),
                     .text = lines_of_problem(problem),
                     .file = problem.at.line == 0 ? "" : path_in_checkout(problem, checkout),
                     .line = problem.at.line});
  }
  for (const std::string& id : result.checked) {
    if (!uses.contains(id)) cases.push_back({.name = id});
  }
  return cases;
}

}  // namespace

Document check_document(const gate::CheckResult& result, const std::filesystem::path& checkout) {
  Document document{
      .headline = result.headline, .cases = cases_of(result, checkout), .remarks = result.notes};
  for (const gate::Problem& problem : result.problems) {
    Section section{title_of_problem(problem)};
    if (!problem.suppressed) section.blocks.emplace_back(List{lines_of_problem(problem)});
    document.blocks.emplace_back(std::move(section));
  }
  if (result.comparison) {
    Section section{"The baseline is A. " + result.comparison->headline};
    add_compared(section.blocks, *result.comparison);
    document.blocks.emplace_back(std::move(section));
    add_changed_conditions(document.blocks, *result.comparison);
  }
  if (!result.notes.empty()) document.blocks.emplace_back(Section{"Notes", {List{result.notes}}});
  document.data = {{"schema", json_schema},
                   {"outcome", name_of(result.outcome)},
                   {"headline", result.headline},
                   {"problems", items_of(result.problems, problem_data)},
                   {"notes", items_of(result.notes)},
                   {"comparison", result.comparison ? Data(comparison_data(*result.comparison)) : Data()}};
  document.records = {{"outcome", "what", "id", "title", "message", "fix"}, [&result](const auto& add) {
                        for (const gate::Problem& one : result.problems) {
                          add({std::string(one.suppressed ? "suppressed" : name_of(one.outcome)), one.what,
                               one.id, one.title, one.message, one.fix});
                        }
                      }};
  return document;
}

}  // namespace truelap::sections
