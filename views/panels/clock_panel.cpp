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
    connect(kernel_, &QComboBox::activated, this, [this] { draw(); });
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
    draw();
    return {};
  }

  void draw() {
    const KernelRow& kernel = session().run_report()->kernels[kernel_->currentIndex()];
    auto [plot, remark] = sections::clock_plot(session().verdicts()->report, session().run(), kernel);
    remark_->setText(qt(remark));
    chart_->set_chart(std::move(plot));
  }

  std::optional<Figure> make_figure() override { return chart_->figure(); }

  QComboBox* kernel_ = make_choice("Kernel");
  QLabel* remark_ = make_label({}, "hint");
  ChartView* chart_ = new ChartView("SM clock chart");
};

}  // namespace

Panel* make_clock_panel(Session& session) {
  return new ClockPanel(session);
}

}  // namespace truelap::views
