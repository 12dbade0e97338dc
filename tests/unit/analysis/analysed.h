#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/analysis/analysis.h"
#include "tests/support/synthetic_program.h"

namespace truelap {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline Analysis analysed(SyntheticProgram& program, const spans::Overrides& options = {}) {
  return analysis::analyse(std::move(program).finish(), options);
}

/// "10-13 wrong stopped-early" for each of the user's stopwatches; a note is in brackets.
inline std::vector<std::string> outline(const Analysis& analysis) {
  std::vector<std::string> lines;
  for (const Stopwatch& stopwatch : analysis.stopwatches) {
    if (stopwatch.owner == Owner::library) continue;
    std::string line =
        fmt::format("{}-{} {}", stopwatch.start.line, stopwatch.stop.line, name_of(stopwatch.verdict));
    for (const Finding& finding : stopwatch.findings) {
      line += finding.severity == Severity::note ? fmt::format(" ({})", finding.id)
                                                 : fmt::format(" {}", finding.id);
    }
    lines.push_back(line);
  }
  return lines;
}

inline Reading typical(const Analysis& analysis, StopwatchId stopwatch = 0) {
  return analysis.readings[analysis.stopwatches.at(stopwatch).typical];
}

inline const Finding& first_finding(const Analysis& analysis, StopwatchId stopwatch = 0) {
  return analysis.stopwatches.at(stopwatch).findings.at(0);
}

/// A fact of the first finding. Throws if it is absent or of another type.
template <class Value = std::string>
Value fact(const Analysis& analysis, std::string_view name, StopwatchId stopwatch = 0) {
  const findings::FactValue* value = first_finding(analysis, stopwatch).fact(name);
  if (value == nullptr) throw std::out_of_range(std::string(name));
  return std::get<Value>(*value);
}

/// Reads the clock at lines 10 and 20, round `body`.
template <class Body>
Duration on_host(SyntheticProgram& program, Body body, ClockKind kind = ClockKind::monotonic,
                 Duration step = 1ns) {
  const Duration start = program.read_clock(10, kind, step);
  body();
  return program.read_clock(20, kind, step) - start;
}

/// Records events at lines 30 and 40, round `body`, and waits for their time.
template <class Body>
float on_events(SyntheticProgram& program, Body body, StreamId stream = SyntheticProgram::legacy) {
  const EventId start = program.new_event(), stop = program.new_event();
  program.record(start, 30, stream);
  body();
  program.record(stop, 40, stream);
  program.sync_event(stop);
  return program.elapsed(start, stop);
}

inline void launch_and_wait(SyntheticProgram& program, Duration length) {
  program.launch(length);
  program.sync();
}

inline void warm_up(SyntheticProgram& program) {
  program.call(ApiKind::allocate, 100us);
  launch_and_wait(program, 1ms);
}

inline double milliseconds(Duration duration) {
  return ns(duration) / 1e6;
}

}  // namespace truelap
