#include <QLabel>
#include "core/sections/activity.h"
#include "core/sections/profile.h"
#include "core/sections/step_charts.h"
#include "views/charts/bar_chart.h"
#include "views/common/text_view.h"
#include "views/common/widgets.h"
#include "views/panels/activity_panel.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class RangePanel : public ActivityPanel {
 public:
  explicit RangePanel(Session& session)
      : ActivityPanel(session, "Range"), text_(new TextView(session, "About the range")) {
    QLabel* hint = make_label("The tables and the flame graph follow the range", "hint");
    hint->setWordWrap(false);
    set_body(column_of({row_of({hint, nullptr, scope()}, 8, control_margins), bars_, {text_, 1}}));
  }

 private:
  QString refresh() override {
    if (!session().range()) return "Drag on the ruler, or with Shift or the right button, to choose a range.";
    compute_from([this](const spans::Spans& spans, const Shown& activity) -> Delivery {
      blame::RunProfile profile = blame::profile_of(spans, activity->covered);
      profile.collectives.clear();  // They are of the whole run.
      if (profile.processes.empty()) return [] { return "This run has no GPU work on a timeline."; };
      document::Section answer = sections::answer_section(spans.trace(), profile);
      answer.blocks.insert(answer.blocks.begin(),
                           document::Paragraph{sections::totals_in_words(spans.trace(), *activity)});
      if (std::ranges::any_of(activity->idle, [](const auto& one) {
            return std::get<blame::Cause>(one.first) == blame::Cause::pageable_copy;
          }))
        answer.blocks.emplace_back(document::Paragraph{
            .text = "A large copy through pageable memory counts as idle time while no kernel runs.",
            .is_aside = true});
      return [this, answer = std::move(answer), bars = sections::range_bars(spans.trace(), profile)] {
        bars_->set_bars(bars);
        text_->set_blocks({answer});
        return QString();
      };
    });
    return {};
  }

  std::optional<Figure> make_figure() override { return bars_->figure(); }

  BarChart* bars_ = new BarChart("Range ledger");
  TextView* text_;
};

}  // namespace

Panel* make_range_panel(Session& session) {
  return new RangePanel(session);
}

}  // namespace truelap::views
