#include "core/sections/metrics.h"
#include "views/common/data_table.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class MetricsPanel : public Panel {
 public:
  explicit MetricsPanel(Session& session) : Panel(session, "Metrics", &Session::verdicts_changed) {
    set_body(column_of(
        {row_of({{table_->make_filter("Filter metrics"), 1}, nullptr}, 8, control_margins), table_}));
  }

 private:
  QString refresh() override {
    document::Table table = sections::metric_table(session().verdicts()->report);
    if (table.rows.empty()) return "This capture has no hardware counters.";
    table_->set_data(std::move(table));
    return {};
  }

  DataTable* table_ = new DataTable("Metric table");
};

}  // namespace

Panel* make_metrics_panel(Session& session) {
  return new MetricsPanel(session);
}

}  // namespace truelap::views
