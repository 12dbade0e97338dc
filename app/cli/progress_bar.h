#pragma once

#include <chrono>
#include <string>

#include "core/model/progress.h"

namespace truelap::cli {

/// A bar on standard error, if that is a terminal and the work takes long. It is wiped when this is
/// destroyed.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// For use while the bar lives.
  Progress progress();

 private:
  std::string label_;
  std::chrono::steady_clock::time_point next_draw_;
  bool is_drawn_ = false;
};

}  // namespace truelap::cli
