#include "core/report/step_changes.h"

#include "core/model/text.h"

namespace truelap::report {
namespace {

const blame::Breakdown* typical_step(const Report& report) {
  if (!report.profile || report.profile->processes.empty() || report.profile->processes.front().steps == 0)
    return nullptr;
  return &report.profile->processes.front().typical;
}

std::string key_of(const blame::Charge& charge) {
  const bool is_of_line = charge.cause != blame::Cause::launches && charge.cause != blame::Cause::gc &&
                          charge.cause != blame::Cause::allocation;
  if (!is_of_line || !charge.line.at) return std::string(name_of(charge.cause));
  return charge.line.source.empty() ? charge.line.at->text()
                                    : charge.line.at->function + '\n' + charge.line.source;
}

}  // namespace

std::optional<StepChanges> step_changes(const Report& a, const Report& b) {
  const blame::Breakdown *before = typical_step(a), *after = typical_step(b);
  if (before == nullptr || after == nullptr) return std::nullopt;
  std::map<std::pair<std::string, std::string>, StepPart> parts;
  for (const auto& [step, side] : {std::pair(before, &StepPart::a), std::pair(after, &StepPart::b)}) {
    for (const blame::Charge& charge : step->charges) {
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
  StepChanges changes{before->length, after->length};
  for (auto& [key, part] : parts) changes.parts.push_back(std::move(part));
  std::ranges::stable_sort(changes.parts, std::greater(),
                           [](const StepPart& part) { return std::chrono::abs(part.b - part.a); });
  return changes;
}

}  // namespace truelap::report
