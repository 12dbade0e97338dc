#include <QCheckBox>

#include "core/sections/sweep.h"
#include "views/charts/chart_view.h"
#include "views/common/data_table.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class SweepPanel : public Panel {
 public:
  explicit SweepPanel(Session& session) : Panel(session, "Sweep", &Session::verdicts_changed) {
    summary_->setMargin(6);
    set_body(row_of({{column_of({row_of({logarithmic_, nullptr}, 8, control_margins), chart_}), 3},
                     {column_of({{table_, 1}, summary_}), 2}}));
    connect(logarithmic_, &QCheckBox::clicked, this, [this] { draw(); });
    table_->on_row([this](std::size_t row) {
      selected_ = row;
      draw();
    });
  }

 private:
  QString refresh() override {
    const std::optional<runs::Sweep>& sweep = session().verdicts()->report.sweep;
    if (!sweep || sweep->series.empty())
      return "Record with a sweep to see how timings grow with a parameter.";
    sweep_ = &*sweep;
    selected_.reset();
    table_->set_data(sections::sweep_table(*sweep));
    draw();
    return {};
  }

  void draw() {
    chart_->set_chart(sections::sweep_plot(*sweep_, logarithmic_->isChecked(), selected_));
    summary_->setText(selected_ ? qt(sweep_->series[*selected_].summary)
                                : "Select a timing to pick it out and read what its trend means.");
  }

  std::optional<Figure> make_figure() override { return of_all_runs(chart_->figure()); }

  QCheckBox* logarithmic_ = named(new QCheckBox("Log axes"), "Log axes");
  ChartView* chart_ = new ChartView("Sweep chart");
  DataTable* table_ = new DataTable("Sweep fits");
  QLabel* summary_ = make_label();
  const runs::Sweep* sweep_ = nullptr;
  std::optional<std::size_t> selected_;
};

}  // namespace

Panel* make_sweep_panel(Session& session) {
  return new SweepPanel(session);
}

}  // namespace truelap::views
