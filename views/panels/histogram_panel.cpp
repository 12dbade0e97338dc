#include <QCheckBox>

#include "core/sections/timing_charts.h"
#include "views/charts/chart_view.h"
#include "views/common/data_table.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class HistogramPanel : public Panel {
 public:
  explicit HistogramPanel(Session& session) : Panel(session, "Histogram", &Session::stopwatch_changed) {
    QLabel* hint = make_label("Drag over bins to select their readings", "hint");
    hint->setWordWrap(false);
    set_body(
        row_of({{column_of({row_of({differences_, log_time_, log_count_, nullptr, hint}, 14, control_margins),
                            chart_}),
                 2},
                {statistics_, 1}}));
    for (QCheckBox* box : {differences_, log_time_, log_count_})
      connect(box, &QCheckBox::clicked, this, [this] { invalidate(); });
    connect(log_time_, &QCheckBox::clicked, this, [this](bool on) {
      wants_log_time_ = on;
      invalidate();
    });
    connect(&session, &Session::contents_changed, this, [this] { wants_log_time_.reset(); });
    chart_->on_range([this](double low, double high) { choose(low, high); });
    follow_selection([this] {
      if (this->session().chosen().empty()) chart_->clear_band();
    });
  }

 private:
  QString refresh() override {
    const Stopwatch* stopwatch = session().stopwatch();
    if (stopwatch == nullptr) return no_stopwatch_hint;
    sections::TimingChoices choices{.log_count = log_count_->isChecked(),
                                    .differences = differences_->isChecked()};
    compute([this, choices, stopwatch, id = session().stopwatch_id(), wants_log = wants_log_time_,
             verdicts = session().verdicts(), &analysis = *session().analysis()]() mutable -> Delivery {
      auto timings = std::make_shared<const sections::Timings>(timings_of(analysis, id, choices.differences));
      if (timings->empty() && std::exchange(choices.differences, false))
        timings = std::make_shared<const sections::Timings>(timings_of(analysis, id));
      if (timings->empty()) return [] { return "Every reading of this stopwatch failed."; };
      const bool positive = std::ranges::all_of(
          *timings, [](const analysis::TimingSeries& one) { return std::ranges::min(one.values) >= 0ns; });
      choices.log_time = positive && wants_log.value_or(needs_log_axis(*timings));
      return
          [this, timings, choices, positive, plot = sections::histogram_plot(*stopwatch, *timings, choices),
           percentiles = sections::percentile_table(*timings)] {
            timings_ = timings;
            differences_->setChecked(choices.differences);
            log_time_->setEnabled(positive);
            log_time_->setChecked(choices.log_time);
            chart_->set_chart(plot);
            statistics_->set_data(percentiles);
            return QString();
          };
    });
    return {};
  }

  /// Takes in the whole of each bin that the range touches.
  void choose(double low, double high) {
    const std::vector<double>& edges = chart_->chart().series.front().x;
    const auto first = std::ranges::upper_bound(edges, low);
    const auto last = std::ranges::upper_bound(edges, high);
    const double from = first == edges.begin() ? -HUGE_VAL : first[-1];
    const double to = last == edges.end() ? HUGE_VAL : *last;
    session().choose_readings(readings_between(*session().stopwatch(), *timings_, from, to));
  }

  std::optional<Figure> make_figure() override { return chart_->figure(); }

  QCheckBox* differences_ = named(new QCheckBox("Minus GPU work"), "Minus GPU work");
  QCheckBox* log_time_ = named(new QCheckBox("Log time"), "Log time");
  QCheckBox* log_count_ = named(new QCheckBox("Log count"), "Log count");
  ChartView* chart_ = new ChartView("Histogram chart");
  DataTable* statistics_ = new DataTable("Percentiles");
  std::optional<bool> wants_log_time_;  ///< Until the user says, the data decides.
  std::shared_ptr<const sections::Timings> timings_;
};

}  // namespace

Panel* make_histogram_panel(Session& session) {
  return new HistogramPanel(session);
}

}  // namespace truelap::views
