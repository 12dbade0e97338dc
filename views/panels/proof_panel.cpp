#include "core/sections/sections.h"
#include "views/charts/bar_chart.h"
#include "views/common/text_view.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class ProofPanel : public Panel {
 public:
  explicit ProofPanel(Session& session)
      : Panel(session, "Proof", &Session::verdicts_changed),
        text_(new TextView(session, "What the experiments show")) {
    set_body(row_of({{text_, 1}, {bars_, 1}}));
  }

 private:
  QString refresh() override {
    const report::Report& report = session().verdicts()->report;
    if (report.experiments.empty())
      return "Choose Prove it on a finding to run the program with one thing changed.";
    document::Document proof = sections::experiments_document(report);
    text_->set_blocks({document::Section{proof.headline, std::move(proof.blocks)}});
    bars_->set_bars(sections::experiment_bars(report));
    return {};
  }

  std::optional<Figure> make_figure() override { return of_all_runs(bars_->figure()); }

  TextView* text_;
  BarChart* bars_ = new BarChart("Before and after");
};

}  // namespace

Panel* make_proof_panel(Session& session) {
  return new ProofPanel(session);
}

}  // namespace truelap::views
