#include "app/cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include "core/model/text.h"

namespace truelap::cli {

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), next_draw_(std::chrono::steady_clock::now() + 300ms) {}

ProgressBar::~ProgressBar() {
  if (is_drawn_) std::fputs("\r\x1B[K", stderr);
}

Progress ProgressBar::progress() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return Progress([this](double fraction) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_draw_) return true;
    next_draw_ = now + 100ms;
    is_drawn_ = true;
    constexpr int width = 30;
    fraction = std::clamp(fraction, 0.0, 1.0);
    fmt::print(stderr, "\r{:.38} [{:<{}}] {:3.0f}%", printable(label_),
               std::string(static_cast<std::size_t>(fraction * width), '#'), width, 100 * fraction);
    return true;
  });
}

}  // namespace truelap::cli
