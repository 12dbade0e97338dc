#include <QLabel>

#include "core/sections/profile.h"
#include "core/sections/step_charts.h"
#include "views/charts/chart_view.h"
#include "views/common/text_view.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class StepsPanel : public Panel {
 public:
  explicit StepsPanel(Session& session)
      : Panel(session, "Steps", &Session::contents_changed),
        text_(new TextView(session, "Why the GPU waits")) {
    hint_->setWordWrap(false);
    plot_ = widget_of(column_of({row_of({hint_, nullptr}, 8, control_margins), chart_}));
    set_body(row_of({{text_, 1}, {plot_, 1}}));
    chart_->on_range([this](double low, double high) { choose(low, high); });
    connect(&session, &Session::item_changed, this, [this] {
      if (!this->session().item()) chart_->set_cursor({});
    });
  }

 private:
  QString refresh() override {
    const blame::RunProfile& profile = session().run_views()->profile;
    if (profile.processes.empty()) return "This run has no GPU work on a timeline.";
    compute([this, verdicts = session().verdicts(), &profile,
             &trace = session().run_report()->trace()]() -> Delivery {
      return [this, &profile, answer = sections::answer_section(trace, profile),
              plot = sections::step_plot(trace, profile)] {
        text_->set_blocks({answer});
        text_->setHidden(session().leads_with_steps() &&
                         session().stopwatch() == nullptr);  // It is beside the timeline.
        plot_->setVisible(profile.least_busy().steps > 0);
        chart_->set_chart(plot);
        return QString();
      };
    });
    return {};
  }

  /// A click takes the slowest step near the pointer, and a drag the range of all that it covers.
  void choose(double low, double high) {
    const RunViews& run = *session().run_views();
    const blame::Profile& profile = run.profile.least_busy();
    const auto at = [&profile](double number) {
      return profile.each_step.begin() +
             std::clamp<long>(std::lround(number), 1, std::ssize(profile.each_step)) - 1;
    };
    if (low < high)
      return session().select_range(Interval{at(low)->interval.start, at(high)->interval.end},
                                    Session::Reveal::yes);
    constexpr double reach_in_pixels = 5;
    const double reach = reach_in_pixels / (chart_->pixel_of(low + 1) - chart_->pixel_of(low));
    const auto step = std::max_element(
        at(low - reach), at(low + reach) + 1,
        [](const steps::Step& a, const steps::Step& b) { return a.interval.length() < b.interval.length(); });
    session().show_item(run.lanes.steps(profile.process)
                            .tracks()
                            .front()
                            .nearest(step->interval.start + step->interval.length() / 2, 0ns));
    chart_->set_cursor(static_cast<double>(step - profile.each_step.begin() + 1));
  }

  std::optional<Figure> make_figure() override {
    return session().run_views()->profile.least_busy().steps > 0 ? std::optional(chart_->figure())
                                                                 : std::nullopt;
  }

  TextView* text_;
  QWidget* plot_ = nullptr;
  QLabel* hint_ = make_label("Click a step to see what it has beyond the typical one", "hint");
  ChartView* chart_ = new ChartView("Steps chart");
};

}  // namespace

Panel* make_steps_panel(Session& session) {
  return new StepsPanel(session);
}

}  // namespace truelap::views
