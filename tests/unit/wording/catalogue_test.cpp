#include "core/analysis/findings/catalogue.h"

#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "core/store/capture_file.h"
#include "core/wording/findings.h"
#include "core/wording/phrases.h"
#include "tests/support/scratch_folder.h"

namespace truelap {
namespace {

using findings::catalogue;
using findings::Entry;

std::set<std::string> matches_in(std::string_view view, const std::string& pattern) {
  const std::string text(view);
  const std::regex expression(pattern);
  std::set<std::string> found;
  for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end; ++match)
    found.insert((*match)[1]);
  return found;
}

std::set<std::string> facts_of(const Entry& entry) {
  return matches_in(entry.facts, "(\\w+)");
}

TEST(Catalogue, IsTheListInTheDocs) {
  std::set<std::string> rows;
  for (const Entry& entry : catalogue()) {
    rows.insert("| [`" + std::string(entry.id) + "`](" + std::string(entry.docs) + ") | " +
                std::string(name_of(entry.severity)) + " | " + std::string(entry.title) + " | `" +
                std::string(entry.facts) + "` |");
    const std::string page(entry.docs.substr(0, entry.docs.find('#')));
    EXPECT_THAT(contents_of(TRUELAP_SOURCE "/docs/" + page),
                testing::HasSubstr("\n### " + std::string(entry.docs.substr(page.size() + 1)) + "\n"));
  }
  EXPECT_EQ(matches_in(contents_of(TRUELAP_SOURCE "/docs/findings.md"), R"(\n(\| \[`.*))"), rows);
}

TEST(Catalogue, ClausesNameOnlyFactsAndPhrases) {
  const Analysis analysis = analysis::analyse(
      store::load_capture(TRUELAP_SOURCE "/resources/examples/findings/unit_slip.truelap").runs.at(0));
  const Stopwatch& stopwatch = analysis.stopwatches.at(0);
  const runs::Cause shared{.reason = runs::Cause::Reason::shared};
  wording::Phrases phrases = wording::phrases_of(analysis, stopwatch, stopwatch.findings.at(0));
  phrases.merge(wording::phrases_of({{.cause = shared}}));
  for (const Entry& entry : catalogue()) {
    std::set<std::string> known = facts_of(entry);
    for (const auto& phrase : phrases)
      EXPECT_TRUE(known.emplace(phrase.first).second) << entry.id << phrase.first;
    for (const auto* clauses : {&entry.message, &entry.fix}) {
      for (const findings::Clause& clause : *clauses) {
        EXPECT_THAT(matches_in(clause.text, R"(\{(\w+))"), testing::IsSubsetOf(known)) << entry.id;
        EXPECT_THAT(matches_in(clause.when, R"((?:^| )!?(\w+))"), testing::IsSubsetOf(known)) << entry.id;
      }
    }
  }
}

TEST(Catalogue, EveryExampleHasListedFactsAndAWholeSentenceInEveryDialect) {
  std::set<std::string_view> seen;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(TRUELAP_SOURCE "/resources/examples")) {
    if (file.path().extension() != ".truelap") continue;
    for (report::RunReport& run : report::make_report(store::load_capture(file.path())).runs) {
      for (StopwatchId id = 0; id < run.analysis.stopwatches.size(); ++id) {
        for (const Finding& finding : run.analysis.stopwatches[id].findings) {
          seen.insert(finding.id);
          ASSERT_FALSE(finding.facts.empty()) << finding.id;
          for (const findings::Fact& fact : finding.facts)
            EXPECT_THAT(facts_of(*findings::entry_named(finding.id)), testing::Contains(fact.name));
          for (int dialect = 0; dialect <= static_cast<int>(findings::Dialect::jax); ++dialect) {
            run.analysis.stopwatches[id].dialect = static_cast<findings::Dialect>(dialect);
            const wording::Told told = wording::tell(run, id, finding);
            EXPECT_THAT(told.message, testing::MatchesRegex("[^ ][^{}]+\\.")) << finding.id;
            const bool has_fix = !findings::entry_named(finding.id)->fix.empty();
            EXPECT_THAT(told.fix, testing::MatchesRegex(has_fix ? "[A-Z][^{}]+\\." : "")) << finding.id;
          }
        }
      }
    }
  }
  EXPECT_GE(seen.size(), 22U);
}

}  // namespace
}  // namespace truelap
