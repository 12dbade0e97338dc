#pragma once

#include "core/analysis/spans/spans.h"

namespace truelap::findings {

/// What a fix should be written in. `python` is Python with no framework that is known.
enum class Dialect : std::uint8_t { cuda_runtime, cuda_driver, python, pytorch, triton, cupy, numba, jax };

std::string_view name_of(Dialect dialect);

/// Finds a stopwatch's dialect on its own stacks and those of its launches. Where they show none, as in
/// a capture with no stacks on launches, it goes by its kernels' names, and last by the run as a whole.
class Dialects {
 public:
  explicit Dialects(const spans::Spans& spans);

  Dialect of(const spans::Stopwatch& stopwatch, const spans::Reading& reading) const;

 private:
  const spans::Spans& spans_;
  Dialect native_ = Dialect::cuda_runtime;
  Dialect python_ = Dialect::python;
};

}  // namespace truelap::findings
