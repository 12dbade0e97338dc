#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "core/model/time.h"

namespace truelap::views {

/// The views that the user has left, to go back and forward through.
class ViewHistory {
 public:
  /// Steps of a drag or a wheel that follow one another closely count as one.
  enum class Move : std::uint8_t { jump, gesture };

  void leave(Interval view, Move move) {
    const auto now = std::chrono::steady_clock::now();
    if (move == Move::jump || !last_gesture_ || now - *last_gesture_ > 600ms) back_.push_back(view);
    last_gesture_ = move == Move::gesture ? std::optional(now) : std::nullopt;
    forward_.clear();
  }

  /// The view to show instead of `view`, which is `view` itself at either end.
  Interval go(Interval view, bool forwards) {
    std::vector<Interval>& from = forwards ? forward_ : back_;
    if (from.empty()) return view;
    (forwards ? back_ : forward_).push_back(view);
    view = from.back();
    from.pop_back();
    last_gesture_.reset();
    return view;
  }

 private:
  std::vector<Interval> back_;
  std::vector<Interval> forward_;
  std::optional<std::chrono::steady_clock::time_point> last_gesture_;
};

}  // namespace truelap::views
