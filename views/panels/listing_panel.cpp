// The tables of kernels, copies, calls, waits and gaps.

#include <QLabel>

#include "core/sections/activity.h"
#include "core/sections/kernels.h"
#include "core/wording/across_runs.h"
#include "views/common/data_table.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/panels/activity_panel.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

using sections::Listing;

class ListingPanel : public ActivityPanel {
 public:
  ListingPanel(Session& session, Listing listing, const QString& name, const QString& table_name)
      : ActivityPanel(session, name), listing_(listing), table_(new DataTable(table_name)) {
    set_body(column_of(
        {row_of({{table_->make_filter("Filter " + name.toLower()), 1}, nullptr, scope()}, 8, control_margins),
         {table_, 1},
         remark_}));
    remark_->setMargin(8);
    table_->on_row([this](std::size_t row) { go_to(row); });
  }

 private:
  /// Over the whole run, kernels have percentiles, and another profiler's durations.
  bool has_kernel_table() const { return listing_ == Listing::kernels && !session().range(); }
  bool needs_no_activity() const override { return has_kernel_table(); }

  QString refresh() override {
    compute_from([this, listing = listing_, whole = has_kernel_table(), verdicts = session().verdicts(),
                  run = session().run()](const spans::Spans& spans, const Shown& activity) -> Delivery {
      sections::ActivityTable rows = whole ? sections::ActivityTable{sections::kernel_table(
                                                 verdicts->report, run, sections::Depth::window)}
                                           : activity_table(spans, *activity, listing);
      return [this, activity, rows = std::move(rows)] { return show_rows(activity, rows); };
    });
    return {};
  }

  QString show_rows(const Shown& activity, const sections::ActivityTable& rows) {
    activity_ = activity;
    longest_ = rows.longest;
    table_->set_data(rows.table);
    set_remark(plain(rows.table.footnote));
    if (has_kernel_table() && !rows.table.rows.empty()) explain(session().run_report()->kernels.front());
    if (!rows.table.rows.empty() || session().range()) return {};
    if (is_untraced(session().run_report()->trace().info.kind))
      return "This run was recorded without tracing the GPU.";
    return listing_ == Listing::kernels ? "No kernel ran in this run."
                                        : "This run has no " + objectName().toLower() + ".";
  }

  void go_to(std::size_t row) {
    const Trace& trace = session().run_report()->trace();
    if (has_kernel_table()) {
      const KernelRow& kernel = session().run_report()->kernels[row];
      explain(kernel);
      Q_EMIT session().kernel_requested(kernel.work);
    } else if (listing_ == Listing::gaps) {
      const blame::IdleGap& gap = activity_->gaps[longest_[row]];
      session().show_item(
          session().run_views()->lanes.gap_at(gap.process, gap.interval.start + gap.interval.length() / 2));
    } else {
      session().show_item(listing_ <= Listing::copies ? index::operation_item(trace, longest_[row])
                                                      : index::call_item(trace, longest_[row]));
    }
  }

  /// Says how another profiler's duration of the kernel differs, if the capture has one.
  void explain(const KernelRow& kernel) {
    const runs::ProfiledKernel* other =
        sections::profiled_as(session().verdicts()->report, session().run(), kernel);
    set_remark(other == nullptr ? "" : plain(short_name(other->name) + ": " + wording::summary_of(*other)));
  }

  void set_remark(const QString& text) {
    remark_->setText(text);
    remark_->setVisible(!text.isEmpty());
  }

  Listing listing_;
  DataTable* table_;
  QLabel* remark_ = make_label();
  Shown activity_;
  std::vector<std::uint32_t> longest_;
};

}  // namespace

std::vector<Panel*> make_listing_panels(Session& session) {
  return {new ListingPanel(session, Listing::kernels, "Kernels", "Kernel table"),
          new ListingPanel(session, Listing::copies, "Copies", "Copy table"),
          new ListingPanel(session, Listing::calls, "Calls", "Call table"),
          new ListingPanel(session, Listing::waits, "Waits", "Wait table"),
          new ListingPanel(session, Listing::gaps, "Gaps", "Gap table")};
}

}  // namespace truelap::views
