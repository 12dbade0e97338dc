#include "views/common/drawing.h"

#include "views/common/qt_text.h"

namespace truelap::views {
namespace {

constexpr int swatch_room = 16;

std::vector<QRect> legend_places(const Legend& legend, int width) {
  const QFontMetrics metrics(chart_font(11));
  std::vector<QRect> places;
  QPoint next;
  for (const LegendEntry& entry : legend) {
    const int length = swatch_room + metrics.horizontalAdvance(qt(entry.name)) + 14;
    if (next.x() > 0 && next.x() + length > width) next = {0, next.y() + legend_line_height};
    places.emplace_back(next, QSize(length, legend_line_height));
    next.rx() += length;
  }
  return places;
}

}  // namespace

void draw_text(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour,
               Qt::Alignment alignment) {
  painter.setPen(colour);
  painter.drawText(box, alignment.toInt() | Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip,
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
}

void draw_hatching(QPainter& painter, const QRectF& box, const QColor& colour, int spacing) {
  QList<QLineF> lines;
  const int reach = static_cast<int>(box.width() + box.height());
  for (int step = spacing / 2; step < reach; step += spacing) {
    const double low = std::min<double>(step, box.height());
    const double across = std::min<double>(step, box.width());
    lines.append({box.topLeft() + QPointF(step - low, low), box.topLeft() + QPointF(across, step - across)});
  }
  painter.setPen(QPen(colour, 1));
  painter.drawLines(lines);
}

QRect draw_badge(QPainter& painter, QPoint top_left, Verdict verdict, const Theme& colours) {
  const QRect box(top_left, QSize(verdict == Verdict::unknown ? 70 : 54, 18));
  const QColor colour = colours(tone_of(verdict));
  const bool loud = verdict == Verdict::wrong;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(loud ? colour : mixed(colours.surface, colour, 0.17));
  painter.drawRoundedRect(box, 4, 4);
  painter.setFont(chart_font(10, true));
  draw_text(painter, box, qt(name_of(verdict)).toUpper(), loud ? colours.surface : colour, Qt::AlignHCenter);
  painter.restore();
  return box;
}

void draw_legend(QPainter& painter, const QRect& box, const Legend& legend, const Theme& colours) {
  painter.setFont(chart_font(11));
  painter.setBrush(Qt::NoBrush);
  const std::vector<QRect> places = legend_places(legend, box.width());
  for (std::size_t index = 0; index < legend.size(); ++index) {
    const QRect place = places[index].translated(box.topLeft());
    if (place.bottom() > box.bottom()) break;
    const QRect swatch(place.left(), place.top() + 5, 11, 10);
    const QColor colour = colours(legend[index].tone);
    switch (legend[index].swatch) {
      case LegendEntry::Swatch::filled: painter.fillRect(swatch, colour); break;
      case LegendEntry::Swatch::hatched:
        draw_hatching(painter, swatch, colour, 4);
        painter.drawRect(swatch);
        break;
      case LegendEntry::Swatch::dashed:
        painter.setPen(QPen(colour, 1, Qt::DashLine));
        painter.drawLine(swatch.center().x(), place.top() + 2, swatch.center().x(), place.bottom() - 2);
        break;
    }
    draw_text(painter, place.adjusted(swatch_room, 0, 0, 0), qt(legend[index].name), colours.muted);
  }
}

int legend_height(const Legend& legend, int width) {
  return legend.empty() ? 0 : legend_places(legend, width).back().bottom() + 1;
}

}  // namespace truelap::views
