#include "views/charts/chart_view.h"

#include <qcustomplot.h>

#include "core/document/axes.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"

namespace truelap::views {
namespace {

constexpr int chart_figure_height = 460;
/// The room that a tick's label needs.
constexpr int x_tick_room = 96, y_tick_room = 36;
constexpr const char* marks_layer = "overlay";

using document::Axis;
using document::Rule;
using document::Series;

void dress_axis(QCPAxis& drawn, const Axis& axis, const document::Scale& scale, const Theme& colours) {
  drawn.setScaleType(QCPAxis::stLinear);
  drawn.setRange(scale.low, scale.high);
  drawn.setScaleType(scale.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (const document::Tick& tick : scale.ticks) ticker->addTick(tick.value, plain(tick.label));
  drawn.setTicker(ticker);
  drawn.setLabel(plain(axis.caption()));
  drawn.setLabelFont(chart_font(11));
  drawn.setTickLabelFont(chart_font(11));
  drawn.setLabelColor(colours.muted);
  drawn.setTickLabelColor(colours.muted);
  drawn.setLabelPadding(3);
  drawn.setBasePen(colours.line);
  drawn.setTickPen(colours.line);
  drawn.setTickLength(0, 3);
  drawn.grid()->setPen(mixed(colours.surface, colours.line, 0.45));
  drawn.grid()->setZeroLinePen(axis.names.empty() ? QPen(colours.muted) : QPen(Qt::NoPen));
}

void add_series(QCustomPlot& plot, const Series& series, const Theme& colours) {
  constexpr std::array dashes{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
  constexpr std::array markers{QCPScatterStyle::ssCircle, QCPScatterStyle::ssDiamond,
                               QCPScatterStyle::ssTriangle, QCPScatterStyle::ssSquare,
                               QCPScatterStyle::ssTriangleInverted};
  const QColor colour = colours(series.tone);
  QColor fill = colour;
  fill.setAlphaF(0.35F);
  const QPen pen(colour, 1.3, dashes[series.variant % dashes.size()]);
  QCPAbstractPlottable* added = nullptr;
  if (series.shape == Series::bins) {
    // One closed outline for each run of filled bins leaves the axis clear between them.
    const double floor = plot.yAxis->range().lower;
    const auto count = static_cast<int>(series.y.size());
    for (int bin = 0; bin < count; ++bin) {
      if (series.y[bin] == 0) continue;
      auto* outline = new QCPCurve(plot.xAxis, plot.yAxis);
      outline->addData(series.x[bin], floor);
      for (; bin < count && series.y[bin] > 0; ++bin) {
        outline->addData(series.x[bin], series.y[bin]);
        outline->addData(series.x[bin + 1], series.y[bin]);
      }
      outline->addData(series.x[bin], floor);
      outline->setPen(pen);
      outline->setBrush(fill);
      added = outline;
    }
  } else {
    QCPGraph* graph = plot.addGraph();
    QVector<QCPGraphData> points;
    points.reserve(static_cast<qsizetype>(series.x.size()));
    for (std::size_t index = 0; index < series.x.size(); ++index) {
      const bool fits =
          plot.xAxis->range().contains(series.x[index]) && plot.yAxis->range().contains(series.y[index]);
      if (fits) points.append({series.x[index], series.y[index]});
    }
    graph->data()->set(points, std::is_sorted(series.x.begin(), series.x.end()));
    graph->setPen(pen);
    if (series.shape == Series::points) graph->setLineStyle(QCPGraph::lsNone);
    const double size = points.size() > 2000 ? 3 : points.size() > 60 ? 5 : 8;
    if (series.shape != Series::line)
      graph->setScatterStyle({markers[series.variant % markers.size()], colour, fill, size});
    added = graph;
  }
  if (added == nullptr || series.name.empty()) return;
  added->setName(plain(series.name));
  added->addToLegend();
}

QCPItemLine* add_vertical(QCustomPlot& plot, double x, const QPen& pen) {
  auto* line = new QCPItemLine(&plot);
  for (const auto& [end, y] : {std::pair{line->start, 0}, {line->end, 1}}) {
    end->setTypeY(QCPItemPosition::ptAxisRectRatio);
    end->setCoords(x, y);
  }
  line->setPen(pen);
  return line;
}

void add_rule(QCustomPlot& plot, const Rule& rule, int place, const Theme& colours) {
  const QCPItemLine* line = add_vertical(plot, rule.x, QPen(colours.muted, 1, Qt::DotLine));
  auto* label = new QCPItemText(&plot);
  label->position->setParentAnchor(line->start);
  label->position->setCoords(0, 14 * (place % 3));
  const QCPRange range = plot.xAxis->range();
  const double middle =
      plot.xAxis->scaleType() == QCPAxis::stLinear ? range.center() : std::sqrt(range.lower * range.upper);
  label->setPositionAlignment(Qt::AlignTop | (rule.x > middle ? Qt::AlignRight : Qt::AlignLeft));
  label->setPadding({5, 0, 5, 0});
  label->setText(plain(rule.label));
  label->setFont(chart_font(11));
  label->setColor(colours.text);
}

void prepare(QCustomPlot& plot) {
  plot.setAutoAddPlottableToLegend(false);
  plot.plotLayout()->insertRow(0);
  plot.plotLayout()->addElement(0, 0, plot.legend);
  plot.plotLayout()->setRowStretchFactor(0, 0.001);
  plot.plotLayout()->setRowSpacing(0);
  plot.legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
  plot.legend->setBorderPen(Qt::NoPen);
  plot.legend->setBrush(Qt::NoBrush);
  plot.legend->setMargins({60, 2, 10, 0});
  plot.legend->setRowSpacing(0);
  plot.legend->setIconSize(18, 12);
  plot.legend->setVisible(true);
  plot.axisRect()->setMinimumMargins({10, 6, 24, 6});
}

void fill_plot(QCustomPlot& plot, const document::Plot& chart, const Theme& colours, QSize size) {
  plot.clearPlottables();
  plot.clearItems();
  plot.legend->simplify();
  plot.setBackground(colours.surface);
  plot.legend->setFont(chart_font(11));
  plot.legend->setTextColor(colours.text);
  constexpr int entry_room = 44, legend_indent = 70, labels_height = 70;
  int widest = 1;
  for (const Series& series : chart.series)
    widest =
        std::max(widest, QFontMetrics(chart_font(11)).horizontalAdvance(plain(series.name)) + entry_room);
  plot.legend->setWrap(std::max(1, (size.width() - legend_indent) / widest));
  dress_axis(*plot.xAxis, chart.x,
             x_scale(chart, std::clamp((size.width() - legend_indent) / x_tick_room, 2, 10)), colours);
  dress_axis(*plot.yAxis, chart.y,
             y_scale(chart, std::clamp((size.height() - labels_height) / y_tick_room, 3, 8)), colours);
  for (const Series& series : chart.series) add_series(plot, series, colours);
  // Left to itself the legend spreads its entries over the whole width.
  for (int item = 0; item < plot.legend->itemCount(); ++item) {
    QCPAbstractLegendItem* entry = plot.legend->item(item);
    if (entry == nullptr) continue;
    const int column = plot.legend->wrap() > 0 ? item % plot.legend->wrap() : item;
    if (column + 1 < plot.legend->columnCount()) plot.legend->setColumnStretchFactor(column, 0.001);
    entry->setMargins({0, 0, 12, 0});
  }
  if (plot.legend->columnCount() > 0) plot.legend->setColumnStretchFactor(plot.legend->columnCount() - 1, 1);
  int place = 0;
  for (const Rule& rule : chart.rules) {
    if (plot.xAxis->range().contains(rule.x)) add_rule(plot, rule, place++, colours);
  }
}

}  // namespace

ChartView::ChartView(const QString& name) : plot_(new QCustomPlot) {
  named(this, name);
  setLayout(column_of({plot_}));
  prepare(*plot_);
  plot_->setMinimumSize(200, 110);
  plot_->setFocusPolicy(Qt::NoFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  const auto range_to = [this](int pixel) {
    const int from = pressed_at_.value_or(pixel);
    const double first = plot_->xAxis->pixelToCoord(from);
    const double second = std::abs(pixel - from) < 3 ? first : plot_->xAxis->pixelToCoord(pixel);
    return std::pair(std::min(first, second), std::max(first, second));
  };
  setToolTip("The wheel zooms, and a double click shows all");
  connect(plot_, &QCustomPlot::mouseWheel, this, [this](QWheelEvent* event) {
    zoom(std::pow(0.75, event->angleDelta().y() / 120.0), plot_->xAxis->pixelToCoord(event->position().x()));
  });
  connect(plot_, &QCustomPlot::mouseDoubleClick, this, [this] {
    chart_.x.shown.reset();
    redraw();
  });
  connect(plot_, &QCustomPlot::mousePress, this, [this](QMouseEvent* event) {
    if (on_range_ && event->button() == Qt::LeftButton) pressed_at_ = event->pos().x();
  });
  connect(plot_, &QCustomPlot::mouseMove, this, [this, range_to](QMouseEvent* event) {
    if (!pressed_at_) return;
    band_ = range_to(event->pos().x());
    redraw_marks();
  });
  connect(plot_, &QCustomPlot::mouseRelease, this, [this, range_to](QMouseEvent* event) {
    if (!pressed_at_) return;
    const auto [low, high] = range_to(event->pos().x());
    pressed_at_.reset();
    on_range_(low, high);
    band_ = low < high ? std::optional(std::pair(low, high)) : std::nullopt;
    redraw_marks();
  });
}

void ChartView::set_chart(document::Plot chart) {
  chart_ = std::move(chart);
  band_.reset();
  cursor_.reset();
  setAccessibleDescription(plain(chart_.title));
  redraw();
}

void ChartView::redraw() {
  fill_plot(*plot_, chart_, theme(), size());
  redraw_marks();
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void ChartView::resizeEvent(QResizeEvent* /*event*/) {
  redraw();
}

void ChartView::zoom(double factor, double anchor) {
  document::Plot whole{.x = chart_.x, .series = std::move(chart_.series)};
  whole.x.shown.reset();
  const document::Scale limits = x_scale(whole, 2);
  chart_.series = std::move(whole.series);
  const QCPRange now = plot_->xAxis->range();
  const auto moved = [&](double end) {
    return limits.logarithmic ? anchor * std::pow(end / anchor, factor) : anchor + (end - anchor) * factor;
  };
  const std::pair part(std::max(limits.low, moved(now.lower)), std::min(limits.high, moved(now.upper)));
  // Times are whole nanoseconds, and steps whole numbers.
  if (part.second - part.first < (chart_.x.unit == Axis::plain ? 1e-6 * (limits.high - limits.low) : 2))
    return;
  chart_.x.shown = part == std::pair(limits.low, limits.high) ? std::nullopt : std::optional(part);
  redraw();
}

void ChartView::set_cursor(std::optional<double> x) {
  cursor_ = x;
  redraw_marks();
}

void ChartView::clear_band() {
  band_.reset();
  redraw_marks();
}

void ChartView::redraw_marks() {
  for (QCPLayerable* mark : plot_->layer(marks_layer)->children()) {
    if (auto* item = qobject_cast<QCPAbstractItem*>(mark)) plot_->removeItem(item);
  }
  QColor accent = theme().accent;
  if (cursor_) add_vertical(*plot_, *cursor_, QPen(accent, 1))->setLayer(marks_layer);
  if (band_) {
    auto* band = new QCPItemRect(plot_);
    band->setLayer(marks_layer);
    band->topLeft->setTypeY(QCPItemPosition::ptAxisRectRatio);
    band->bottomRight->setTypeY(QCPItemPosition::ptAxisRectRatio);
    band->topLeft->setCoords(band_->first, 0);
    band->bottomRight->setCoords(band_->second, 1);
    accent.setAlphaF(0.15F);
    band->setPen(Qt::NoPen);
    band->setBrush(accent);
  }
  // That layer has its own buffer, so a million points are not drawn again.
  if (isVisible()) plot_->layer(marks_layer)->replot();
}

double ChartView::pixel_of(double x) const {
  return plot_->xAxis->coordToPixel(x);
}

Figure ChartView::figure() const {
  const QSize size(figure_width, chart_figure_height);
  return {plain(chart_.title),
          {},
          {},
          size,
          [chart = chart_](QPaintDevice& device, QSize room, const Figure::Frame& frame) {
            QCustomPlot plot;
            prepare(plot);
            fill_plot(plot, chart, light_theme(), room);
            QCPPainter painter(&device);
            painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
            frame(painter);
            plot.toPainter(&painter, room.width(), room.height());
          },
          true};
}

}  // namespace truelap::views
