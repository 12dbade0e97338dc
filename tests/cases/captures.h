#pragma once

#include "core/analysis/analysis.h"
#include "core/store/capture_file.h"

namespace truelap {

inline std::shared_ptr<const Trace> trace_of(const std::string& name) {
  return store::load_capture(TRUELAP_SOURCE "/tests/cases/captures/" + name + ".truelap").runs.at(0);
}

inline Analysis analysis_of(const std::string& name) {
  return analysis::analyse(trace_of(name));
}

}  // namespace truelap
