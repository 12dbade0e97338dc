#include "views/charts/bar_chart.h"

#include "core/index/viewport.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"

namespace truelap::views {
namespace {

using document::Bar;
using document::BarPiece;

constexpr int least_titles_width = 208;
constexpr int scale_height = 22;
constexpr int lowest_bar_row = 38;
constexpr int highest_bar_row = 66;
constexpr int remark_height = 17;

int height_for(const std::vector<Bar>& bars, int row_height) {
  return static_cast<int>(bars.size()) * row_height + scale_height + 6;
}

void paint_piece(QPainter& painter, const QRectF& box, const BarPiece& piece, const Theme& colours) {
  const QColor colour = colours(piece.tone);
  if (piece.hatched) {
    draw_hatching(painter, box, colour, 6);
    painter.drawRect(box.adjusted(0, 0, 0, -1));
  } else {
    painter.fillRect(box.width() > 3 ? box.adjusted(0, 0, -1, 0) : box, colour);
  }
  for (const QString& text : {qt(piece.name) + " " + qt(piece.size), qt(piece.name)}) {
    const int width = painter.fontMetrics().horizontalAdvance(text) + 10;
    if (piece.name.empty() || width > box.width()) continue;
    const QRectF middle(box.center().x() - width / 2.0, box.center().y() - 7, width, 14);
    if (piece.hatched) painter.fillRect(middle, colours.surface);
    draw_text(painter, middle, text, piece.hatched ? colour : ink_on(colour), Qt::AlignHCenter);
    return;
  }
}

void paint_bars(QPainter& painter, QSize size, const document::Bars& chart, const Theme& colours) {
  const std::vector<Bar>& bars = chart.bars;
  if (bars.empty()) return;
  const Duration longest = chart.longest();
  int left = least_titles_width;
  for (const Bar& bar : bars) {
    const int total = QFontMetrics(chart_font(13, true)).horizontalAdvance(plain(bar.total));
    left =
        std::max(left, QFontMetrics(chart_font(12, true)).horizontalAdvance(plain(bar.title)) + total + 40);
  }

  const index::Viewport scale{{Time{}, Time{longest}}, std::max(1, size.width() - left - 24)};
  const auto x_of = [&](Duration duration) { return left + scale.x_of(Time{std::min(duration, longest)}); };
  const int count = static_cast<int>(bars.size());
  const int row_height =
      std::clamp((size.height() - scale_height - 6) / count, lowest_bar_row, highest_bar_row);
  const int bottom = 6 + row_height * count;

  painter.setFont(chart_font(11));
  painter.setBrush(Qt::NoBrush);
  painter.fillRect(left, bottom, scale.width, 1, colours.line);
  for (const index::Ruler::Tick& tick : index::ruler_of(scale, 70).ticks) {
    const int x = qRound(x_of(tick.time.time_since_epoch()));
    painter.fillRect(x, bottom, 1, 4, colours.line);
    draw_text(painter, QRect(x - 40, bottom + 4, 80, 16), tick.time == Time{} ? "0" : qt(tick.label),
              colours.muted, Qt::AlignHCenter);
  }

  int top = 6;
  for (const Bar& bar : bars) {
    const int height = std::min(row_height - remark_height - 4, 26);
    const int line = top + (row_height - height - remark_height) / 2;
    painter.setFont(chart_font(12, bar.emphasised));
    const int total_width = QFontMetrics(chart_font(13, true)).horizontalAdvance(plain(bar.total));
    draw_text(painter, QRect(12, line, left - total_width - 28, height), plain(bar.title), colours.text);
    painter.setFont(chart_font(13, true));
    draw_text(painter, QRect(0, line, left - 10, height), plain(bar.total), colours.text, Qt::AlignRight);
    painter.setFont(chart_font(11));
    draw_text(painter, QRect(12, line + height, left - 22, remark_height), plain(bar.detail), colours.muted);
    draw_text(painter, QRect(left, line + height, size.width() - left - 4, remark_height), plain(bar.remark),
              colours.muted);
    Duration reached{};
    for (const BarPiece& piece : bar.pieces) {
      const double from = x_of(reached);
      reached += piece.size;
      paint_piece(painter, QRectF(from, line, std::max(1.0, x_of(reached) - from), height), piece, colours);
    }
    if (bar.off_scale) {
      draw_text(painter, QRect(left, line, scale.width - 8, height), "off the scale ►",
                ink_on(colours(bar.pieces.back().tone)), Qt::AlignRight);
    }
    if (bar.ends_at)
      painter.fillRect(QRectF(x_of(std::max(*bar.ends_at, 0ns)) - 1, line - 3, 2, height + 5), colours.text);
    top += row_height;
  }
}

}  // namespace

BarChart::BarChart(const QString& name) {
  named(this, name);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  setMinimumWidth(least_titles_width + 120);
}

void BarChart::set_bars(document::Bars chart) {
  chart_ = std::move(chart);
  QStringList spoken;
  for (const Bar& bar : bars())
    spoken.append(plain(bar.title) + ": " + plain(bar.total) + ". " + plain(bar.remark));
  setAccessibleDescription(spoken.join('\n'));
  setToolTip(plain_tooltip(accessibleDescription()));
  setMinimumHeight(height_for(bars(), lowest_bar_row));
  setVisible(!bars().empty());
  update();
}

void BarChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paint_bars(painter, size(), chart_, theme());
}

Figure BarChart::figure() const {
  const QSize size(figure_width, height_for(bars(), highest_bar_row));
  return {plain(chart_.title),
          {},
          chart_.legend,
          size,
          [bars = chart_](QPaintDevice& device, QSize room, const Figure::Frame& frame) {
            QPainter painter(&device);
            frame(painter);
            paint_bars(painter, room, bars, light_theme());
          }};
}

}  // namespace truelap::views
