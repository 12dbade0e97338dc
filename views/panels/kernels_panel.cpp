
#include "core/sections/kernels.h"
#include "core/wording/across_runs.h"
#include "views/common/data_table.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class KernelsPanel : public Panel {
 public:
  explicit KernelsPanel(Session& session) : Panel(session, "Kernels", &Session::contents_changed) {
    hint_->setWordWrap(false);
    set_body(
        column_of({row_of({{table_->make_filter("Filter kernels"), 1}, nullptr, hint_}, 8, control_margins),
                   {table_, 1},
                   gap_}));
    gap_->setMargin(8);
    table_->on_row([this, &session](std::size_t row) {
      const KernelRow& kernel = session.run_report()->kernels[row];
      explain(kernel);
      Q_EMIT session.kernel_requested(kernel.work);
    });
  }

 private:
  QString refresh() override {
    const report::RunReport& run = *session().run_report();
    if (run.kernels.empty()) {
      return is_untraced(run.trace().info.kind) ? "This run was recorded without tracing the GPU."
                                                : "No kernel ran in this run.";
    }
    hint_->setVisible(!run.trace().operations.empty());
    table_->set_data(
        sections::kernel_table(session().verdicts()->report, session().run(), sections::Depth::window));
    explain(run.kernels.front());
    return {};
  }

  /// Says how another profiler's duration of the kernel differs, if the capture has one.
  void explain(const KernelRow& kernel) {
    const runs::ProfiledKernel* other =
        sections::profiled_as(session().verdicts()->report, session().run(), kernel);
    gap_->setVisible(other != nullptr);
    if (other != nullptr) gap_->setText(plain(short_name(other->name) + ": " + wording::summary_of(*other)));
  }

  QLabel* gap_ = make_label();
  QLabel* hint_ =
      make_label("Select a kernel to find it on the timeline; F3 goes to its next launch", "hint");
  DataTable* table_ = new DataTable("Kernel table");
};

}  // namespace

Panel* make_kernels_panel(Session& session) {
  return new KernelsPanel(session);
}

}  // namespace truelap::views
