#include "views/timeline/pixel_row.h"

#include <QPaintEngine>
#include <array>

namespace truelap::views {
namespace {

// Few levels keep the rectangles of a vector export few.
constexpr int busy_levels = 16;
constexpr float faintest = 0.3F;

QRgb with_opacity(const QColor& colour, float opacity) {
  return qPremultiply(qRgba(colour.red(), colour.green(), colour.blue(), static_cast<int>(opacity * 255)));
}

}  // namespace

void PixelRow::add_busy(const std::vector<float>& busy, const QColor& colour, float opacity) {
  std::array<QRgb, busy_levels + 1> shades{};
  for (int level = 0; level <= busy_levels; ++level) {
    shades[level] =
        with_opacity(colour, opacity * (faintest + (1 - faintest) * static_cast<float>(level) / busy_levels));
  }
  for (std::size_t pixel = 0; pixel < busy.size(); ++pixel) {
    if (busy[pixel] <= 0) continue;
    // Alpha is the highest byte, so the busiest colour wins the pixel.
    const auto level = static_cast<int>(std::min(busy[pixel], 1.0F) * (busy_levels + 0.5F));
    pixels_[pixel] = std::max(pixels_[pixel], shades[level]);
  }
}

void PixelRow::add_interval(const index::Viewport& viewport, Interval interval, const QColor& colour) {
  const auto pixel_of = [&](Time time) {
    return static_cast<int>(std::clamp<double>(viewport.x_of(time) + 0.5, 0, viewport.width));
  };
  const int left = pixel_of(interval.start);
  const int right = pixel_of(interval.end);
  if (left >= right) return;
  std::fill(pixels_.begin() + left, pixels_.begin() + right, qPremultiply(colour.rgba()));
  if (right < viewport.width) pixels_[right - 1] = with_opacity(colour, faintest * colour.alphaF());
}

void PixelRow::add_lane(const index::Lane& lane, const index::Viewport& viewport, const QColor& colour) {
  lane.sample(viewport, sample_);
  add_busy(sample_.busy, colour);
  for (const index::Found& wide : sample_.wide) add_interval(viewport, wide.interval, colour);
}

void PixelRow::draw(QPainter& painter, const QRectF& box) const {
  const auto width = static_cast<int>(pixels_.size());
  if (painter.paintEngine()->type() == QPaintEngine::Raster) {
    // Tiling copies whole lines, which is several times faster than stretching pixel by pixel.
    QBrush line(QImage(reinterpret_cast<const uchar*>(pixels_.data()), width, 1,
                       QImage::Format_ARGB32_Premultiplied));
    line.setTransform(QTransform::fromTranslate(box.left(), 0).scale(box.width() / width, 1));
    painter.fillRect(box, line);
    return;
  }
  const double step = box.width() / width;
  for (int left = 0, right = 0; left < width; left = right) {
    while (right < width && pixels_[right] == pixels_[left]) ++right;
    if (pixels_[left] == 0) continue;
    painter.fillRect(QRectF(box.left() + left * step, box.top(), (right - left) * step, box.height()),
                     QColor::fromRgba(qUnpremultiply(pixels_[left])));
  }
}

}  // namespace truelap::views
