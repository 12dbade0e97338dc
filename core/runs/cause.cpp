#include "core/runs/cause.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/statistics/statistics.h"

namespace truelap::runs {
namespace {

using Values = std::vector<RunValue>;
using Reason = Cause::Reason;
using work::GpuState;

/// A term with a smaller share of the difference is not worth naming.
constexpr double least_term_share = 0.1;
/// The difference lies on one side of the GPU's work if the other has less than this share of it.
constexpr double most_other_share = 0.2;
/// The mean number of operations wobbles by less than this where the work is the same.
constexpr double more_operations = 1.02;

constexpr std::array<std::pair<Term, std::string_view>, 5> term_findings{{{Term::host, "gpu-idle"},
                                                                          {Term::backlog, "absorbed-backlog"},
                                                                          {Term::foreign, "foreign-work"},
                                                                          {Term::setup, "first-call"},
                                                                          {Term::allocation, "allocation"}}};

/// Whether `field` is known in every run, and higher in each run of `high` than in any of `low` by `margin`.
bool separates(std::optional<double> work::GpuState::*field, const Values& low, const Values& high,
               double margin) {
  double top_of_low = -HUGE_VAL;
  for (const RunValue& value : low) top_of_low = std::max(top_of_low, (value.gpu.*field).value_or(HUGE_VAL));
  return std::all_of(high.begin(), high.end(), [&](const RunValue& value) {
    return (value.gpu.*field).value_or(-HUGE_VAL) > top_of_low + margin;
  });
}

double mean_operations(const Values& values) {
  double sum = 0;
  for (const RunValue& value : values) sum += value.operations;
  return sum / values.size();
}

Cause with_reason(Cause cause, const Values& fast, const Values& slow, double own_slowdown) {
  const auto because = [&](Reason reason, std::string_view id = {}, double in_slow = 0, double in_fast = 0) {
    std::tie(cause.reason, cause.id, cause.slow, cause.fast) = std::tie(reason, id, in_slow, in_fast);
    return cause;
  };
  // A term with its own evidence comes first: a second process may be there and do no harm.
  for (const auto& [term, id] : term_findings) {
    if (!cause.terms.empty() && cause.terms.front().term == term) return because(Reason::term, id);
  }
  if (separates(&work::GpuState::shared, fast, slow, 0.5)) return because(Reason::shared, "shared-gpu");
  if (cause.locus == Locus::around) return cause;
  if (const double few = mean_operations(fast), many = mean_operations(slow); many > few * more_operations)
    return because(Reason::more_work, {}, many, few);
  for (const auto& [field, reason] : {std::pair{&work::GpuState::sm_mhz, Reason::sm_clock},
                                      {&work::GpuState::memory_mhz, Reason::memory_clock}}) {
    if (cause.locus == Locus::unknown || !separates(field, slow, fast, 0)) continue;
    const double high = *(mean_state(fast).*field);
    const double low = *(mean_state(slow).*field);
    // A clock explains a slowdown if work bound by it alone would have slowed by at least half as much.
    if (high < low * (1 + own_slowdown / 2)) continue;
    cause.throttle_reasons = mean_state(slow).throttle_reasons.value_or(0);
    return because(reason, "sm-clock", low, high);
  }
  return because(mean_state(fast).sm_mhz && mean_state(slow).sm_mhz ? Reason::unexplained
                                                                    : Reason::unsampled);
}

}  // namespace

std::string_view name_of(Locus locus) {
  constexpr std::array<std::string_view, 4> names{"unknown", "kernel", "around", "both"};
  return names[static_cast<std::size_t>(locus)];
}

Cause explain_difference(SubjectKind kind, const Values& from, const Values& to) {
  double own_before = statistics::mean_of(typical_ns(from));
  double own_after = statistics::mean_of(typical_ns(to));
  const double difference = own_after - own_before;
  const auto before = mean_ledger(from);
  const auto after = mean_ledger(to);
  Cause cause{kind};
  if (kind == SubjectKind::kernel) {
    cause.locus = Locus::kernel;
  } else if (before && after && difference != 0) {
    for (const TermInfo& info : all_terms) {
      const Duration by = (*after)[info.term] - (*before)[info.term];
      if (std::abs(ns(by)) >= least_term_share * std::abs(difference)) cause.terms.push_back({info.term, by});
    }
    std::stable_sort(cause.terms.begin(), cause.terms.end(), [difference](const auto& a, const auto& b) {
      return ns(a.by) * difference > ns(b.by) * difference;
    });
    own_before = ns(before->own());
    own_after = ns(after->own());
    const double share = (own_after - own_before) / difference;
    cause.locus = std::abs(share - 1) < most_other_share ? Locus::kernel
                  : std::abs(share) < most_other_share   ? Locus::around
                                                         : Locus::both;
  }
  const double slowdown = std::abs(own_after - own_before) / std::max(1.0, std::min(own_before, own_after));
  return with_reason(std::move(cause), difference > 0 ? from : to, difference > 0 ? to : from, slowdown);
}

}  // namespace truelap::runs
