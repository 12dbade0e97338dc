#include <QToolButton>

#include "core/sections/details.h"
#include "core/sections/profile.h"
#include "views/common/text_view.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"
#include "views/timeline/item_text.h"

namespace truelap::views {
namespace {

document::Section details_of(const spans::Spans& spans, const RunViews& run, const index::Item& item,
                             std::string name) {
  if (index::is_operation(item.mark)) return sections::operation_details(spans, item.id);
  if (index::is_call(item.mark)) return sections::call_details(spans, item.id);
  if (!index::is_activity(item.mark))
    return sections::interval_details(spans, std::move(name), item.interval);
  const index::ActivityLanes::Source source = run.lanes.source(item.mark, item.id);
  if (item.mark == index::Mark::gap) return sections::gap_details(spans, run.activity.gaps[source.row]);
  if (item.mark == index::Mark::sample)
    return sections::interval_details(spans, std::move(name), item.interval, source.site);
  const auto of_process = [&source](const blame::RunProfile& all) {
    return *std::ranges::find(all.processes, source.owner, &blame::Profile::process);
  };
  return sections::step_section(of_process(run.profile), source.row,
                                of_process(blame::profile_of(spans, item.interval)));
}

class DetailsPanel : public Panel {
 public:
  explicit DetailsPanel(Session& session)
      : Panel(session, "Details", &Session::item_changed), text_(new TextView(session, "Details text")) {
    auto* close = named(new QToolButton, "Close the details");
    close->setText("Close");
    connect(close, &QToolButton::clicked, this, [&session] { session.select_item({}); });
    set_body(column_of(
        {row_of({make_label("Details", "heading"), nullptr, close}, 8, {12, 6, 8, 0}), {text_, 1}}));
  }

 private:
  QString refresh() override {
    const std::optional<index::Item> item = session().item();
    if (!item) return "Click anything on the timeline.";
    const TimelineScene scene{
        .timeline = session().timeline(), .analysis = session().analysis(), .run = session().run_views()};
    compute([this, item = *item, name = label_of(scene, item->mark, item->id).toStdString(),
             verdicts = session().verdicts(), run = session().run()]() -> Delivery {
      return [this, section = details_of(verdicts->report.runs[run].analysis.spans(), *verdicts->runs[run],
                                         item, name)] {
        text_->set_blocks({section});
        return QString();
      };
    });
    return {};
  }

  TextView* text_;
};

}  // namespace

Panel* make_details_panel(Session& session) {
  return new DetailsPanel(session);
}

}  // namespace truelap::views
