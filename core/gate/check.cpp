#include "core/gate/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/model/text.h"
#include "core/runs/run_group.h"
#include "core/wording/across_runs.h"
#include "core/wording/stopwatches.h"

namespace truelap::gate {
namespace {

// Among hundreds of small kernels some are always in doubt. Below this share of the time they decide nothing.
constexpr double least_share_for_doubt = 0.01;

class Checker {
 public:
  Checker(const runs::Runs& runs, const CheckOptions& options) : runs_(runs), options_(options) {}

  void check_runs() {
    for (const Notice& notice : runs_.empty() ? std::vector<Notice>{} : runs_.front()->notices) {
      if (notice.id.starts_with("pair-")) result_.notes.push_back(notice.message);
    }
    const auto groups = runs::group_runs(runs_);
    for (const runs::RunGroup& group : groups) {
      for (const std::uint32_t run : group.unfinished) add_unfinished(run);
      for (const std::uint32_t run : group.traced) check_stopwatches(run, true);
      // Runs without tracing cannot judge most readings, and need not when traced ones did.
      for (const std::uint32_t run : group.untraced) check_stopwatches(run, group.traced.empty());
      // What a crashed run did show still counts against it.
      for (const std::uint32_t run : group.unfinished) check_stopwatches(run, false);
    }
  }

  void check_against(const runs::Comparison& comparison) {
    double kernel_total = 0;
    for (const runs::ComparedSubject& row : comparison.subjects) {
      if (row.subject.kind == runs::SubjectKind::kernel && !row.b.empty())
        kernel_total += ns(row.b.front().total);
    }
    std::size_t unmatched = 0;
    for (const runs::ComparedSubject& row : comparison.subjects) {
      if (row.a.empty() || row.b.empty()) {
        ++unmatched;
        continue;
      }
      ++compared_;
      const bool matters = row.subject.kind == runs::SubjectKind::stopwatch ||
                           ns(row.b.front().total) >= least_share_for_doubt * kernel_total;
      const bool doubtful = row.change == runs::Change::ambiguous && matters && row.relative &&
                            row.relative->value >= comparison.threshold;
      if (row.change == runs::Change::slower || doubtful) add_regression(row);
    }
    result_.notes.insert(result_.notes.end(), comparison.notes.begin(), comparison.notes.end());
    if (compared_ == 0) {
      add_doubt("empty", "the baseline", "It has no stopwatch or kernel in common with the capture.",
                "Record the baseline from the same program, with the same --sweep if any.");
    } else if (comparison.a_incomplete) {
      add_doubt("incomplete", "the baseline", "Its runs failed or are incomplete.", "Record it again.");
    } else if (unmatched > 0) {
      result_.notes.push_back(counted(unmatched, "stopwatch or kernel is", "stopwatches or kernels are") +
                              " on one side only, and not compared.");
    }
  }

  CheckResult finish() && {
    if (judged_.empty() && compared_ == 0) {
      add_doubt("empty", "the capture", "It holds no stopwatch to judge.",
                "Run truelap report on it to see why.");
    }
    for (const Suppression& rule : options_.suppressions) {
      if (used_.contains(rule.line)) continue;
      result_.notes.push_back(fmt::format("The suppression on line {} ({} {}) matched nothing.", rule.line,
                                          rule.what, rule.pattern));
    }
    auto& problems = result_.problems;
    std::stable_sort(problems.begin(), problems.end(), [](const Problem& a, const Problem& b) {
      return std::pair(!a.suppressed, a.outcome) > std::pair(!b.suppressed, b.outcome);
    });
    if (!problems.empty() && !problems.front().suppressed) result_.outcome = problems.front().outcome;
    result_.headline = headline();
    result_.checked.assign(judged_.begin(), judged_.end());
    return std::move(result_);
  }

 private:
  bool suppressed(std::string_view what, std::initializer_list<std::string_view> names) {
    bool covered = false;
    for (const Suppression& rule : options_.suppressions) {
      if (std::none_of(names.begin(), names.end(), [&](auto name) { return rule.covers(what, name); }))
        continue;
      used_.insert(rule.line);
      covered = true;
    }
    return covered;
  }

  /// An id ends in a number that counts the timers of its function. A rule that names one holds only if the
  /// number means the same timer with and without the subtractions that were observed, and the notes say
  /// which that is.
  bool suppressed(std::string_view what, const Analysis& analysis, const Stopwatch& stopwatch) {
    bool covered = false;
    for (const Suppression& rule : options_.suppressions) {
      const bool by_place = rule.covers(what, stopwatch.place);
      if (!by_place && !rule.covers(what, stopwatch.id)) continue;
      const bool is_new = used_.insert(rule.line).second;
      const bool by_number =
          !by_place && !rule.pattern.ends_with('*') && stopwatch.kind == StopwatchKind::host;
      const std::optional<std::string> other = by_number ? other_bearer(analysis, stopwatch) : std::nullopt;
      covered |= !other;
      if (!is_new || !by_number) continue;
      result_.notes.push_back(other ? fmt::format("The suppression on line {} is not applied: {} is now {}, "
                                                  "but was {} before Truelap could "
                                                  "see subtractions. Name the timer by its place.",
                                                  rule.line, stopwatch.id, stopwatch.place, *other)
                                    : fmt::format("The suppression on line {} names {} by its number, which "
                                                  "moves when a timer is added above it.",
                                                  rule.line, stopwatch.place));
    }
    return covered;
  }

  /// The place of another timer that gets this one's id when pairs are inferred.
  std::optional<std::string> other_bearer(const Analysis& analysis, const Stopwatch& stopwatch) {
    if (analysis.trace->subtractions.empty()) return std::nullopt;
    const auto [known, is_new] = inferred_.try_emplace(&analysis);
    if (is_new) {
      known->second = find_spans(analysis.spans().index, numbers::scan_output(*analysis.trace),
                                 spans::Overrides{.ignore_subtractions = true})
                          .stopwatches;
    }
    const auto same = std::ranges::find(known->second, stopwatch.id, &spans::Stopwatch::id);
    return same == known->second.end() || same->place == stopwatch.place ? std::nullopt
                                                                         : std::optional(same->place);
  }

  /// The most serious finding behind the verdict that no rule covers, or null.
  const Finding* open_finding(const Analysis& analysis, const Stopwatch& stopwatch, bool& all_covered) {
    const Severity least = options_.fail_on == Verdict::mixed ? Severity::cause : Severity::fault;
    all_covered = false;
    for (const Finding& finding : stopwatch.findings) {
      if (finding.severity < least) continue;
      all_covered = suppressed(finding.id, analysis, stopwatch);
      if (!all_covered) return &finding;
    }
    return nullptr;
  }

  void check_stopwatches(std::uint32_t run, bool doubts_count) {
    for (const Stopwatch& stopwatch : runs_[run]->stopwatches) {
      if (stopwatch.confidence == Confidence::low || stopwatch.owner == Owner::library) continue;
      judged_.insert(stopwatch.id);
      check_findings(*runs_[run], stopwatch);
      const bool fails = options_.fail_on && stopwatch.verdict >= *options_.fail_on;
      if (!fails && !(stopwatch.verdict == Verdict::unknown && doubts_count)) continue;

      Problem problem = problem_of(stopwatch, name_of(stopwatch.verdict));
      problem.outcome = fails ? CheckOutcome::failed : CheckOutcome::cannot_tell;
      problem.message = wording::summary_of(*runs_[run], stopwatch);
      if (const Finding* finding =
              fails ? open_finding(*runs_[run], stopwatch, problem.suppressed) : nullptr) {
        const wording::Told told = wording::tell(*runs_[run], stopwatch, *finding);
        problem.message = fmt::format("{}: {}", finding->id, told.message);
        problem.fix = told.fix;
      }
      problem.suppressed |= suppressed(problem.what, *runs_[run], stopwatch);
      add(std::move(problem), *runs_[run], stopwatch);
    }
  }

  void check_findings(const Analysis& analysis, const Stopwatch& stopwatch) {
    for (const Finding& finding : stopwatch.findings) {
      if (std::ranges::count(options_.failing_findings, finding.id) == 0) continue;
      Problem problem = problem_of(stopwatch, finding.id);
      wording::Told told = wording::tell(analysis, stopwatch, finding);
      problem.message = std::move(told.message);
      problem.fix = std::move(told.fix);
      problem.suppressed = suppressed(finding.id, analysis, stopwatch);
      add(std::move(problem), analysis, stopwatch);
    }
  }

  static Problem problem_of(const Stopwatch& stopwatch, std::string_view what) {
    return {
        .what = std::string(what),
        .id = stopwatch.id,
        .title = stopwatch.place + "  " + stopwatch.timer +
                 (stopwatch.lacks_lines() && !stopwatch.label.empty() ? "  [" + stopwatch.label + "]" : ""),
        .at = stopwatch.stop};
  }

  void add(Problem problem, const Analysis& analysis, const Stopwatch& stopwatch) {
    if (stopwatch.kind == StopwatchKind::host && other_bearer(analysis, stopwatch))
      problem.pattern = stopwatch.place;
    problem.folder = analysis.trace->info.folder;
    if (reported_.emplace(problem.id, problem.what, problem.suppressed).second)
      result_.problems.push_back(std::move(problem));
  }

  void add_regression(const runs::ComparedSubject& row) {
    Problem problem{.outcome = row.cause ? CheckOutcome::failed : CheckOutcome::cannot_tell,
                    .what = "regression",
                    .id = row.subject.id,
                    .title = row.title(),
                    .suppressed = suppressed("regression", {row.subject.id, row.subject.name})};
    const wording::Told why = row.cause ? wording::tell(*row.cause)
                                        : wording::Told{"That is past the threshold, but within the noise.",
                                                        "Record more runs of both, with --runs."};
    problem.message =
        fmt::format("{} to {}, {}. {}", format_duration(row.a_typical), format_duration(row.b_typical),
                    runs::format_relative(*row.relative), why.message);
    problem.fix = why.fix;
    result_.problems.push_back(std::move(problem));
  }

  void add_doubt(std::string what, std::string title, std::string message, std::string fix) {
    result_.problems.push_back({CheckOutcome::cannot_tell,
                                std::move(what),
                                {},
                                std::move(title),
                                std::move(message),
                                std::move(fix)});
  }

  void add_unfinished(std::uint32_t run) {
    const RunInfo& info = runs_[run]->trace->info;
    add_doubt("incomplete", wording::describe_runs({run}),
              info.signal                       ? fmt::format("Signal {} ended the program.", *info.signal)
              : info.exit_code.value_or(0) != 0 ? fmt::format("The program exited with {}.", *info.exit_code)
                                                : "Part of it is missing from the capture.",
              "Run truelap report on it to see why, and record it again.");
  }

  std::string headline() const {
    const auto& problems = result_.problems;
    const auto count = [&problems](auto wanted) {
      return std::count_if(problems.begin(), problems.end(), wanted);
    };
    const auto worst =
        count([this](const Problem& p) { return !p.suppressed && p.outcome == result_.outcome; });
    const auto hidden = count([](const Problem& p) { return p.suppressed; });
    std::string text =
        result_.outcome == CheckOutcome::failed        ? "Failed: " + counted(worst, "problem", "problems")
        : result_.outcome == CheckOutcome::cannot_tell ? "Cannot tell: " + counted(worst, "doubt", "doubts")
                                                       : "Passed";
    text += ". " + counted(judged_.size(), "stopwatch", "stopwatches") + " checked";
    if (compared_ > 0) text += ", " + counted(compared_, "time", "times") + " compared with the baseline";
    if (hidden > 0) text += ", " + counted(hidden, "problem", "problems") + " suppressed";
    return text + ".";
  }

  const runs::Runs& runs_;
  const CheckOptions& options_;
  CheckResult result_;
  std::set<std::string> judged_;
  std::set<std::tuple<std::string, std::string, bool>> reported_;
  std::set<int> used_;
  std::map<const Analysis*, std::vector<spans::Stopwatch>> inferred_;
  std::size_t compared_ = 0;
};

}  // namespace

std::string_view name_of(CheckOutcome outcome) {
  constexpr std::array<std::string_view, 3> names{"passed", "cannot-tell", "failed"};
  return names[static_cast<std::size_t>(outcome)];
}

CheckResult check(const runs::Runs& runs, std::optional<runs::Comparison> comparison,
                  const CheckOptions& options) {
  Checker checker(runs, options);
  checker.check_runs();
  if (comparison) checker.check_against(*comparison);
  CheckResult result = std::move(checker).finish();
  result.comparison = std::move(comparison);
  return result;
}

}  // namespace truelap::gate
