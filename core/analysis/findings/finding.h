#pragma once

#include <optional>
#include <variant>

#include "core/analysis/spans/stopwatch.h"

namespace truelap::findings {

/// A `note` leaves the verdict alone, a `cause` explains `mixed`, a `fault` explains `wrong`.
enum class Severity : std::uint8_t { note, cause, fault };

inline std::string_view name_of(Severity severity) {
  constexpr std::array names{"note", "cause", "fault"};
  return names[static_cast<std::size_t>(severity)];
}

/// A size, a count, a measure, a flag, a name or one of a few words, a site, or a stream. Never a sentence.
using FactValue = std::variant<Duration, std::int64_t, double, bool, std::string, spans::Location, Stream>;

struct Fact {
  std::string_view name;  ///< One of those that the catalogue lists for the finding.
  FactValue value;
};

/// What a view should highlight to show a finding.
struct Evidence {
  spans::ReadingId reading = no_id;  ///< A reading that shows it well.
  std::optional<Interval> interval;
  CallId call = no_id;
  OperationId operation = no_id;
  spans::StopwatchId related = no_id;  ///< The other half of one mistake.
  std::uint32_t printed = no_id;       ///< Among the run's printed numbers.
  std::uint32_t figure = no_id;        ///< Among its figures.
};

struct Finding {
  std::string_view id;  ///< Its entry in the catalogue.
  Severity severity = Severity::note;
  spans::Basis basis = spans::Basis::measured;
  Duration size{};             ///< In a typical reading that has it.
  std::uint32_t readings = 0;  ///< How many readings have it.
  std::vector<Fact> facts;     ///< Those that do not apply are absent.
  Evidence evidence;
  std::uint32_t group = no_id;  ///< Of the stopwatch's, if the finding is about that one.
  bool leads = false;           ///< A mistake that comes before any other cause, however small it is.
  std::string_view supersedes;  ///< The id of a finding that would say less of the same thing.

  template <class Value>
  Finding& with(std::string_view name, Value value) {
    using Stored =
        std::conditional_t<std::is_integral_v<Value> && !std::is_same_v<Value, bool>, std::int64_t, Value>;
    facts.emplace_back().name = name;
    facts.back().value = static_cast<Stored>(std::move(value));
    return *this;
  }

  /// Null if it is absent.
  const FactValue* fact(std::string_view name) const {
    for (const Fact& each : facts) {
      if (each.name == name) return &each.value;
    }
    return nullptr;
  }
};

}  // namespace truelap::findings
