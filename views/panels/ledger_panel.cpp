#include "core/sections/ledger.h"
#include "views/charts/bar_chart.h"
#include "views/common/data_table.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class LedgerPanel : public Panel {
 public:
  explicit LedgerPanel(Session& session) : Panel(session, "Ledger", &Session::selection_changed) {
    set_body(row_of({{bars_, 3}, {terms_, 2}}));
  }

 private:
  QString refresh() override {
    if (session().reading() == no_id) return no_stopwatch_hint;
    const Analysis& analysis = *session().analysis();
    bars_->set_bars(sections::ledger_bars(analysis, session().reading()));
    terms_->set_data(sections::ledger_table(analysis, session().reading(), sections::Depth::window));
    return {};
  }

  std::optional<Figure> make_figure() override { return bars_->figure(); }

  BarChart* bars_ = new BarChart("Ledger bars");
  DataTable* terms_ = new DataTable("Ledger terms");
};

}  // namespace

Panel* make_ledger_panel(Session& session) {
  return new LedgerPanel(session);
}

}  // namespace truelap::views
