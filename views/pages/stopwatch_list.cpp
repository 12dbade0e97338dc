#include "views/pages/stopwatch_list.h"

#include <QStyledItemDelegate>

#include "core/wording/stopwatches.h"
#include "views/common/drawing.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"

namespace truelap::views {
namespace {

constexpr int most_rows_unscrolled = 5;

QString timer_line(const Stopwatch& stopwatch) {
  std::string line = fmt::format("{} ×{}", stopwatch.timer, stopwatch.readings.size());
  if (!stopwatch.label.empty()) line += "  ·  " + stopwatch.label;
  if (stopwatch.confidence == Confidence::low) line += "  ·  may be no stopwatch";
  return plain(line);
}

class StopwatchDelegate : public QStyledItemDelegate {
 public:
  StopwatchDelegate(const Session& session, QObject* parent)
      : QStyledItemDelegate(parent), session_(session) {}

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return {200, StopwatchList::row_height};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Theme& colours = theme();
    const Analysis& analysis = *session_.analysis();
    const Stopwatch& stopwatch = analysis.stopwatches[session_.run_report()->order[index.row()]];
    const Reading& typical = analysis.readings[stopwatch.typical];
    if (option.state.testFlag(QStyle::State_Selected)) {
      painter->fillRect(option.rect, colours.selection);
      const QColor edge = option.state.testFlag(QStyle::State_HasFocus) ? colours.accent : colours.muted;
      painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), edge);
    }
    const QRect inside = option.rect.adjusted(12, 6, -12, -6);
    const QRect badge = draw_badge(*painter, inside.topLeft(), stopwatch.verdict, colours);
    const auto draw_line = [&](QRect line, const QString& left, const QString& right, const QColor& colour,
                               Qt::TextElideMode cut) {
      draw_text(*painter, line, right, colour, Qt::AlignRight);
      line.setRight(line.right() - painter->fontMetrics().horizontalAdvance(right) - 8);
      draw_text(*painter, line, painter->fontMetrics().elidedText(left, cut, line.width()), colour);
    };
    painter->setFont(chart_font(13, true));
    // A long place keeps the start of its file's name, and its lines.
    draw_line(QRect(QPoint(badge.right() + 9, badge.top()), QPoint(inside.right(), badge.bottom())),
              plain(wording::place_in_words(stopwatch)), typical.failed ? "failed" : qt(typical.value),
              colours.text, Qt::ElideMiddle);
    painter->setFont(chart_font(11));
    const std::optional<Duration> busy = analysis::own_busy(typical);
    draw_line(inside.adjusted(0, 20, 0, 0), timer_line(stopwatch), busy ? "GPU work " + qt(*busy) : "",
              colours.muted, Qt::ElideRight);
  }

 private:
  const Session& session_;
};

}  // namespace

StopwatchList::StopwatchList(Session& session) : session_(session) {
  named(this, "Stopwatches");
  setFrameShape(NoFrame);
  setUniformItemSizes(true);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  setMinimumHeight(row_height);
  setItemDelegate(new StopwatchDelegate(session, this));
  connect(&session, &Session::contents_changed, this, &StopwatchList::load);
  connect(&session, &Session::stopwatch_changed, this, &StopwatchList::follow);
  connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row >= 0) session_.select_stopwatch(session_.run_report()->order[row]);
  });
}

QSize StopwatchList::sizeHint() const {
  // Half a row shows that there are more.
  return {340, count() > most_rows_unscrolled ? most_rows_unscrolled * row_height + row_height / 2
                                              : count() * row_height};
}

void StopwatchList::load() {
  const QSignalBlocker quiet(this);
  clear();
  if (const report::RunReport* run = session_.run_report()) {
    for (const StopwatchId id : run->order) {
      const Stopwatch& stopwatch = run->analysis.stopwatches[id];
      auto* item =
          new QListWidgetItem(formatted("{}: {}, ", name_of(stopwatch.verdict), printable(stopwatch.place)) +
                                  timer_line(stopwatch),
                              this);
      item->setToolTip(plain_tooltip(item->text()));
    }
  }
  setVisible(count() > 0);
  updateGeometry();
}

void StopwatchList::follow() {
  if (session_.stopwatch() == nullptr) return;
  const QSignalBlocker quiet(this);
  const std::vector<StopwatchId>& order = session_.run_report()->order;
  setCurrentRow(static_cast<int>(std::ranges::find(order, session_.stopwatch_id()) - order.begin()));
}

}  // namespace truelap::views
