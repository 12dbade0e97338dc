#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/runs/subject.h"
#include "core/statistics/statistics.h"

namespace truelap::runs {

/// `unfitted`: the parameter is no number, or the subject was seen at one value of it.
enum class Trend : std::uint8_t { unfitted, flat, linear, curved };
std::string_view name_of(Trend trend);

struct SweepSample {
  std::uint32_t run = 0;
  std::string at;  ///< The parameter's value as it was typed.
  double x = 0;    ///< That value; its place in the sweep, from 0, unless all are numbers.
  Duration y{};    ///< A stopwatch's typical reading, a printed time, or the sum of a kernel's launches.
};

struct SweepSeries {
  SubjectKind kind = SubjectKind::stopwatch;
  std::string id;
  std::string title;
  std::vector<SweepSample> samples;  ///< In order of x.
  Trend trend = Trend::unfitted;
  std::optional<statistics::LineFit>
      fit_ns;  ///< The fixed cost and the cost per unit, if the trend is flat or linear.
  std::string summary;
};

struct Sweep {
  std::string parameter;
  bool numeric = true;
  std::vector<SweepSeries> series;  ///< Stopwatches, kernels, printed numbers.
};

/// Absent unless the runs hold two or more points of a sweep.
std::optional<Sweep> analyse_sweep(const Runs& runs);

}  // namespace truelap::runs
