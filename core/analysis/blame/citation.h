#pragma once

#include "core/analysis/blame/host_time.h"

namespace truelap::blame {

/// A place as a report gives it.
struct Citation {
  std::optional<spans::Location> at;     ///< Absent if the capture has no stack for it.
  std::optional<spans::Location> after;  ///< It is somewhere after this line, and before `at`.
  std::string source;                    ///< The text of the line, if the capture has it.
  bool is_inferred = false;              ///< It is the only statement between two calls.
};

Citation cite(const spans::Spans& spans, Place place);

}  // namespace truelap::blame
