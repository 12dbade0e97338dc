#include "views/panels/activity_panel.h"

#include <QLabel>
#include <QToolButton>

#include "views/common/qt_text.h"
#include "views/common/widgets.h"

namespace truelap::views {

ActivityPanel::ActivityPanel(Session& session, const QString& name)
    : Panel(session, name, &Session::range_changed), scope_text_(make_label({}, "hint")) {
  auto* button = named(new QToolButton, name + ": whole run");
  button->setText("Show the whole run");
  connect(button, &QToolButton::clicked, this, [&session] { session.select_range({}); });
  scope_text_->setWordWrap(false);
  whole_run_ = button;
  scope_ = row_of({scope_text_, button});
}

void ActivityPanel::compute_from(std::function<Delivery(const spans::Spans&, const Shown&)> work) {
  const std::optional<Interval> range = session().range();
  compute([this, range, verdicts = session().verdicts(), run = session().run(),
           work = std::move(work)]() -> Delivery {
    const spans::Spans& spans = verdicts->report.runs[run].analysis.spans();
    const Shown activity = range ? std::make_shared<const blame::Activity>(blame::activity_of(spans, *range))
                                 : Shown(verdicts, &verdicts->runs[run]->activity);
    return [this, range, activity, deliver = work(spans, activity)] {
      const QString until = qt(activity->covered.end.time_since_epoch());
      const bool is_cut_short = activity->is_cut_short && !needs_no_activity();
      limits_ = is_cut_short ? "Only until " + until
                : range      ? "From " + qt(range->start.time_since_epoch()) + " to " + until
                             : "";
      scope_text_->setText(limits_.isEmpty() ? "The whole run; drag on the ruler to choose a range"
                           : is_cut_short    ? limits_ + ": choose a range to see more"
                                             : limits_);
      whole_run_->setVisible(range.has_value());
      return deliver();
    };
  });
}

QString ActivityPanel::scope_in_words() const {
  return session().caption() + (limits_.isEmpty() ? "" : ". " + limits_);
}

}  // namespace truelap::views
