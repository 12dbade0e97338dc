#include "core/report/step_changes.h"

#include <cmath>

#include "core/model/text.h"

namespace truelap::report {
namespace {

const blame::Profile* profile_with_steps(const Report& report) {
  if (!report.profile || report.profile->processes.empty() || report.profile->processes.front().steps == 0)
    return nullptr;
  return &report.profile->processes.front();
}

std::string key_of(const blame::Charge& charge) {
  const bool is_of_line = charge.cause != blame::Cause::launches && charge.cause != blame::Cause::gc &&
                          charge.cause != blame::Cause::allocation;
  if (!is_of_line || !charge.line.at) return std::string(name_of(charge.cause));
  return charge.line.source.empty() ? charge.line.at->text()
                                    : charge.line.at->function + '\n' + charge.line.source;
}

double launches_in_step(const blame::Profile& profile) {
  double launches = 0;
  for (const blame::Usage& usage : profile.typical.usages.kernels) launches += usage.count;
  return launches;
}

/// A loop that launches one kernel twice may be cut into rounds in one run, and into launches in the other.
/// How many steps of `one` make a step of `other`.
std::int64_t steps_to_match(const blame::Profile& one, const blame::Profile& other) {
  constexpr double leeway = 0.25;  // For the steps at either end, and slow ones.
  const double times = std::round(static_cast<double>(one.steps) / static_cast<double>(other.steps));
  const bool is_same_work =
      std::abs(times * launches_in_step(one) - launches_in_step(other)) < leeway * launches_in_step(other);
  return times > 1 && is_same_work ? static_cast<std::int64_t>(times) : 1;
}

}  // namespace

std::optional<StepChanges> step_changes(const Report& a, const Report& b) {
  const blame::Profile *before = profile_with_steps(a), *after = profile_with_steps(b);
  if (before == nullptr || after == nullptr) return std::nullopt;
  std::map<std::pair<std::string, std::string>, StepPart> parts;
  for (const auto& [profile, side] : {std::pair(before, &StepPart::a), std::pair(after, &StepPart::b)}) {
    const blame::Breakdown* step = &profile->typical;
    std::vector<blame::Charge> charges = step->charges;
    for (const blame::Charge& charge : profile->slow ? profile->slow->charges : std::vector<blame::Charge>{})
      charges.emplace_back(charge).idle = profile->spread_over_steps(charge.idle);
    for (const blame::Charge& charge : charges) {
      StepPart& part = parts[{key_of(charge), ""}];
      part = {charge.line, "", charge.cause, part.a, part.b};
      part.*side += charge.idle;
    }
    for (const std::vector<blame::Usage>* usages : {&step->usages.kernels, &step->usages.copies}) {
      for (const blame::Usage& usage : *usages) {
        // Their time is among the charges.
        if (usage.memory == HostMemory::pageable) continue;
        StepPart& part = parts[{"", usage.name}];
        part = {usage.line, usage.name, {}, part.a, part.b};
        part.*side += usage.time;
      }
    }
  }
  const auto length_of = [](const blame::Profile& one) {
    return one.typical.length + (one.slow ? one.spread_over_steps(one.slow->length) : 0ns);
  };
  const std::int64_t of_a = steps_to_match(*before, *after), of_b = steps_to_match(*after, *before);
  StepChanges changes{of_a * length_of(*before), of_b * length_of(*after)};
  changes.is_of_first_parts = before->work_goes_on_until || after->work_goes_on_until;
  for (auto& [key, part] : parts) {
    part.a *= of_a;
    part.b *= of_b;
    changes.parts.push_back(std::move(part));
  }
  std::ranges::stable_sort(changes.parts, std::greater(),
                           [](const StepPart& part) { return std::chrono::abs(part.b - part.a); });
  return changes;
}

}  // namespace truelap::report
