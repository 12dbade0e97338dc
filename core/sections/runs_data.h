// What repeats, sweeps and comparisons share in their keys for scripts. docs/runs.md describes them.
#pragma once

#include "core/sections/sections.h"
#include "core/wording/across_runs.h"

namespace truelap::sections {

/// Of each section about several runs: kernels come by their total time, and the rest add little.
constexpr std::size_t most_kernels_told = 5;

inline Data estimate_data(const std::optional<statistics::Estimate>& estimate) {
  if (!estimate) return {};
  return Members{{"value", estimate->value}, {"low", estimate->low}, {"high", estimate->high}};
}

inline Members value_data(const runs::RunValue& value) {
  const work::GpuState& state = value.gpu;
  return {{"run", value.run},
          {"count", value.count},
          {"typical_ns", value.typical},
          {"spread_ns", value.spread},
          {"total_ns", value.total},
          {"conditions", Members{{"sm_mhz", state.sm_mhz},
                                 {"memory_mhz", state.memory_mhz},
                                 {"watts", state.watts},
                                 {"celsius", state.celsius},
                                 {"shared", state.shared},
                                 {"throttle_reasons", state.throttle_reasons}}}};
}

/// Its own keys, then `more`.
inline Members subject_data(const runs::RunSubject& subject, Members more) {
  more.insert(more.begin(), {{"kind", name_of(subject.kind)},
                             {"id", subject.id},
                             {"name", subject.name},
                             {"detail", subject.detail}});
  return more;
}

inline Data cause_data(const std::optional<runs::Cause>& cause) {
  if (!cause) return {};
  Members terms;
  for (const runs::TermShift& shift : cause->terms)
    terms.push_back({std::string(name_of(shift.term)), shift.by});
  const wording::Told told = wording::tell(*cause);
  return Members{{"id", text_or_null(cause->id)},
                 {"locus", name_of(cause->locus)},
                 {"terms", std::move(terms)},
                 {"message", told.message},
                 {"fix", told.fix}};
}

}  // namespace truelap::sections
