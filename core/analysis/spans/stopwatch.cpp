#include "core/analysis/spans/stopwatch.h"

#include <fmt/format.h>

#include "core/model/text.h"

namespace truelap::spans {
namespace {

template <class Enum>
std::string_view nth_name(Enum value, std::initializer_list<std::string_view> names) {
  return names.begin()[static_cast<std::size_t>(value)];
}

}  // namespace

std::string_view name_of(Pairing pairing) {
  return nth_name(pairing, {"inferred", "printed", "observed", "manual"});
}

std::string_view name_of(Owner owner) {
  return nth_name(owner, {"user", "library"});
}

std::string_view name_of(Basis basis) {
  return nth_name(basis, {"measured", "inferred", "unavailable"});
}
std::string_view name_of(StopwatchKind kind) {
  return nth_name(kind, {"event", "host", "range"});
}
std::string_view name_of(Confidence confidence) {
  return nth_name(confidence, {"low", "medium", "high"});
}
std::string Location::text() const {
  if (line != 0) return fmt::format("{}:{}", file_name(file), line);
  if (function.empty()) return "an unknown place";
  return offset == 0 ? function : fmt::format("{}+{:#x}", function, offset);
}

}  // namespace truelap::spans
