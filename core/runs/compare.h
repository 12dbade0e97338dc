#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/runs/cause.h"
#include "core/statistics/statistics.h"

namespace truelap::runs {

/// B against A. `ambiguous`: the runs allow both no change and one past the threshold.
enum class Change : std::uint8_t { same, ambiguous, faster, slower, only_in_a, only_in_b };
std::string_view name_of(Change change);

struct CompareOptions {
  double threshold = 0.02;  ///< The smallest relative change that matters.
};

/// Of all the stopwatches' intervals together, and likewise of all the kernels'.
constexpr double comparison_confidence = 0.99;

struct ComparedSubject {
  RunSubject subject;  ///< As B has it if it does, without values.
  std::string at;      ///< "N=10" in a sweep.
  std::vector<RunValue> a;
  std::vector<RunValue> b;
  Duration a_typical{};  ///< Geometric means where there is a `relative`, so that it is their ratio.
  Duration b_typical{};

  Change change = Change::ambiguous;
  std::optional<statistics::Estimate> relative;  ///< B / A - 1.
  bool noise_assumed = false;  ///< Too few runs to measure the noise between runs: a wide one is assumed.
  std::optional<Cause> cause;  ///< For `faster` and `slower`.

  std::string title() const { return at.empty() ? subject.title() : subject.title() + " at " + at; }
};

/// Something apart from the program that differs between the sides.
struct ConditionChange {
  std::string what;
  std::string a;
  std::string b;
};

struct Comparison {
  std::string headline;
  double threshold = 0;
  std::uint32_t a_runs = 0;
  std::uint32_t b_runs = 0;
  bool a_incomplete = false;              ///< A run of A that did not finish was measured.
  std::vector<ComparedSubject> subjects;  ///< Stopwatches, then kernels; changes first among each.
  std::vector<ConditionChange> conditions;
  std::vector<std::string> notes;
};

Comparison compare(const Runs& a, const Runs& b, const CompareOptions& options = {});

/// "+3.1% (+2.8% to +3.4%)"
std::string format_relative(const statistics::Estimate& relative);

}  // namespace truelap::runs
