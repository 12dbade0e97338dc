#include "core/sections/kernels.h"
#include "views/charts/chart_view.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class ClockPanel : public Panel {
 public:
  explicit ClockPanel(Session& session) : Panel(session, "SM clock", &Session::contents_changed) {
    set_body(column_of({row_of({{kernel_, 1}, {remark_, 1}}, 12, control_margins), chart_}));
    connect(kernel_, &QComboBox::activated, this, [this] { invalidate(); });
  }

 private:
  QString refresh() override {
    const report::RunReport& run = *session().run_report();
    if (run.trace().conditions.empty() || run.kernels.empty())
      return "This run has no kernels with samples of the GPU's clock.";
    const QString before = kernel_->currentText();
    kernel_->clear();
    for (const KernelRow& kernel : run.kernels)
      kernel_->addItem(plain(sections::kernel_title(kernel.name, kernel.shape)));
    kernel_->setCurrentIndex(std::max(0, kernel_->findText(before)));
    compute([this, verdicts = session().verdicts(), number = session().run(),
             &kernel = run.kernels[kernel_->currentIndex()]]() -> Delivery {
      return [this, made = sections::clock_plot(verdicts->report, number, kernel)] {
        const auto& [plot, remark] = made;
        remark_->setText(qt(remark));
        chart_->set_chart(plot);
        return QString();
      };
    });
    return {};
  }

  std::optional<Figure> make_figure() override { return of_all_runs(chart_->figure()); }

  QComboBox* kernel_ = make_choice("Kernel");
  QLabel* remark_ = make_label({}, "hint");
  ChartView* chart_ = new ChartView("SM clock chart");
};

}  // namespace

Panel* make_clock_panel(Session& session) {
  return new ClockPanel(session);
}

}  // namespace truelap::views
