#include <QComboBox>
#include <QScrollArea>

#include <QLabel>
#include "core/sections/activity.h"
#include "views/charts/flame_chart.h"
#include "views/common/widgets.h"
#include "views/panels/activity_panel.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class FlamePanel : public ActivityPanel {
 public:
  explicit FlamePanel(Session& session) : ActivityPanel(session, "Flame") {
    weight_->addItems({"GPU time", "Idle time"});
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setWidget(widget_of(column_of({chart_, nullptr}, 0, {12, 2, 12, 4})));
    area->widget()->setBackgroundRole(QPalette::Base);
    QLabel* hint = make_label("Click zooms; a double click opens the line", "hint");
    hint->setWordWrap(false);
    set_body(column_of({row_of({weight_, hint, nullptr, scope()}, 12, control_margins), {area, 1}}));
    connect(weight_, &QComboBox::currentIndexChanged, this, [this] { invalidate(); });
    chart_->on_box([&session](const document::Flame::Box& box) {
      if (box.line != 0) session.show_source({box.file, box.line});
    });
  }

 private:
  QString refresh() override {
    if (session().run_report()->trace().operations.empty()) return "This run has no GPU work on a timeline.";
    compute_from([this, weight = static_cast<sections::Weight>(weight_->currentIndex())](
                     const spans::Spans& spans, const Shown& activity) -> Delivery {
      return [this, flame = flame_of(spans, *activity, weight)] {
        chart_->set_flame(flame);
        return QString();
      };
    });
    return {};
  }

  std::optional<Figure> make_figure() override {
    if (chart_->flame().boxes.empty()) return std::nullopt;
    Figure figure = chart_->figure();
    figure.subtitle = scope_in_words();
    return figure;
  }

  QComboBox* weight_ = named(new QComboBox, "Weight of the flame graph");
  FlameChart* chart_ = new FlameChart("Flame graph");
};

}  // namespace

Panel* make_flame_panel(Session& session) {
  return new FlamePanel(session);
}

}  // namespace truelap::views
