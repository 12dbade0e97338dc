#pragma once

#include <deque>
#include <random>

#include "core/runs/subject.h"
#include "tests/support/synthetic_program.h"

namespace truelap::runs {

/// A program that times `launches` kernels with events, three times.
struct RunRecipe {
  Duration kernel = 9ms;
  Duration host_work{};
  int launches = 1;
  int first_line = 40;
  int sm_mhz = -1;
  int other_processes = -1;
  bool stops_early = false;  ///< It also has a host timer with no wait.
  RunInfo info{.synthetic = true};
};

inline std::shared_ptr<const Trace> play(const RunRecipe& recipe) {
  SyntheticProgram program;
  const EventId start = program.new_event();
  const EventId stop = program.new_event();
  for (int i = 0; i < 3; ++i) {
    program.record(start, recipe.first_line);
    program.sleep(recipe.host_work);
    for (int k = 0; k < recipe.launches; ++k) program.launch(recipe.kernel);
    program.record(stop, recipe.first_line + 4);
    program.sync_event(stop);
    const float milliseconds = program.elapsed(start, stop);
    if (i == 2) program.print("Each: " + std::to_string(milliseconds / recipe.launches) + " ms\n");
  }
  for (int i = 0; recipe.stops_early && i < 3; ++i) {
    program.read_clock(70);
    program.launch(2ms, SyntheticProgram::legacy, "late");
    program.read_clock(72);
    program.sync();
  }
  Trace& draft = program.draft();
  for (const Time time : {Time{}, program.now()}) {
    draft.conditions.push_back(
        {.time = time, .sm_mhz = recipe.sm_mhz, .other_processes = recipe.other_processes});
  }
  draft.info = recipe.info;
  if (recipe.info.kind == RunKind::readings_only) draft.operations = {};
  return std::move(program).finish();
}

/// Analysed runs whose kernels differ from the recipe by seeded noise.
class SyntheticRuns {
 public:
  explicit SyntheticRuns(unsigned seed = 1, double noise = 0.001) : random_(seed), noise_(0, noise) {}

  SyntheticRuns& add(RunRecipe recipe, int times = 1) {
    const Duration kernel = recipe.kernel;
    for (int i = 0; i < times; ++i) {
      recipe.kernel = std::chrono::duration_cast<Duration>(kernel * (1 + noise_(random_)));
      runs_.push_back(&analyses_.emplace_back(analysis::analyse(play(recipe))));
    }
    return *this;
  }

  SyntheticRuns& alternate(const RunRecipe& first, const RunRecipe& second) {
    for (int i = 0; i < 3; ++i) add(first).add(second);
    return *this;
  }

  operator const Runs&() const { return runs_; }

 private:
  std::mt19937 random_;
  std::normal_distribution<double> noise_;
  std::deque<Analysis> analyses_;
  Runs runs_;
};

}  // namespace truelap::runs
