#include <QCheckBox>
#include <cmath>

#include "core/sections/timing_charts.h"
#include "views/charts/chart_view.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class OverTimePanel : public Panel {
 public:
  explicit OverTimePanel(Session& session) : Panel(session, "Over time", &Session::stopwatch_changed) {
    QLabel* hint = make_label("Click a reading, or drag over several", "hint");
    hint->setWordWrap(false);
    set_body(column_of({row_of({steady_only_, log_time_, nullptr, hint}, 14, control_margins), chart_}));
    connect(steady_only_, &QCheckBox::clicked, this, [this] { invalidate(); });
    connect(log_time_, &QCheckBox::clicked, this, [this](bool on) {
      wants_log_time_ = on;
      invalidate();
    });
    connect(&session, &Session::contents_changed, this, [this] { wants_log_time_.reset(); });
    chart_->on_range([this](double low, double high) { choose(low, high); });
    follow_selection([this] { mark_selection(); });
  }

 private:
  QString refresh() override {
    const Stopwatch* stopwatch = session().stopwatch();
    if (stopwatch == nullptr) return no_stopwatch_hint;
    compute([this, stopwatch, id = session().stopwatch_id(), wants_log = wants_log_time_,
             steady_only = steady_only_->isChecked(), verdicts = session().verdicts(),
             &analysis = *session().analysis()]() -> Delivery {
      const sections::Timings timings = timings_of(analysis, id);
      if (timings.empty()) return [] { return "Every reading of this stopwatch failed."; };
      const bool log_time = wants_log.value_or(needs_log_axis(timings));
      return [this, log_time,
              plot = sections::over_time_plot(analysis, *stopwatch, timings,
                                              {.log_time = log_time, .steady_only = steady_only})] {
        log_time_->setChecked(log_time);
        chart_->set_chart(plot);
        mark_selection();
        return QString();
      };
    });
    return {};
  }

  void mark_selection() {
    if (session().chosen().empty()) chart_->clear_band();
    chart_->set_cursor(static_cast<double>(session().place() + 1));
  }

  void choose(double low, double high) {
    const std::vector<ReadingId>& readings = session().stopwatch()->readings;
    const auto at = [&](double number) {
      return readings.begin() + std::clamp<long>(std::lround(number), 1, std::ssize(readings)) - 1;
    };
    if (at(low) == at(high)) {
      session().choose_readings({});
      session().select_reading(*at(low));
    } else {
      session().choose_readings({at(low), at(high) + 1});
    }
  }

  std::optional<Figure> make_figure() override { return chart_->figure(); }

  QCheckBox* steady_only_ = named(new QCheckBox("Hide first calls"), "Hide first calls");
  QCheckBox* log_time_ = named(new QCheckBox("Log time"), "Log time");
  ChartView* chart_ = new ChartView("Over time chart");
  std::optional<bool> wants_log_time_;  ///< Until the user says, the data decides.
};

}  // namespace

Panel* make_over_time_panel(Session& session) {
  return new OverTimePanel(session);
}

}  // namespace truelap::views
