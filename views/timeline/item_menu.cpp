// What a right click on the timeline offers.

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QTextDocumentFragment>

#include "core/sections/details.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/timeline/item_text.h"
#include "views/timeline/timeline_view.h"

namespace truelap::views {

void TimelineView::open_menu(const index::Item& item, QPoint where) {
  const Trace& trace = *timeline_->trace;
  const bool is_operation = index::is_operation(item.mark), is_call = index::is_call(item.mark);
  const QString label = is_operation ? plain(timeline_->names[trace.work_of(item.id).name])
                                     : label_of(scene(), item.mark, item.id);
  auto* menu = named(new QMenu(this), "Item menu");
  menu->setAttribute(Qt::WA_DeleteOnClose);
  // Its entries refer to what the session holds now.
  connect(&session_, &Session::contents_changed, menu, &QMenu::close);
  menu->addAction("Copy the name", this, [label] { QApplication::clipboard()->setText(label); });
  menu->addAction("Copy the details", this, [this, item] {
    QApplication::clipboard()->setText(
        QTextDocumentFragment::fromHtml(tooltip_of(scene(), item)).toPlainText());
  });
  if (is_operation) {
    menu->addAction("Find all like it", this, [this, work = trace.operations[item.id].work] {
      search_.emplace(*timeline_, work);
      viewport()->update();
    });
  } else if (is_call || item.mark == index::Mark::range) {
    menu->addAction("Find all like it", this, [this, label] { search(label); });
  }
  menu->addAction("Zoom to it", this, [this, item] { set_view(index::padded(item.interval, 0.12)); });
  if (!item.interval.empty())
    menu->addAction("Choose it as the range", this, [this, item] { session_.select_range(item.interval); });
  menu->addSeparator();
  const CallId call = is_call ? item.id : is_operation ? trace.operations[item.id].call : no_id;
  if (is_operation && call != no_id)
    menu->addAction("Go to its launch", this,
                    [this, &trace, call] { session_.show_item(index::call_item(trace, call)); });
  if (is_call && linked_operation_ != no_id) {
    menu->addAction("Go to its work on the GPU", this, [this, &trace, id = linked_operation_] {
      session_.show_item(index::operation_item(trace, id));
    });
  }
  if (const Analysis* analysis = session_.analysis()) {
    const SiteId site = index::is_activity(item.mark)
                            ? session_.run_views()->lanes.source(item.mark, item.id).site
                        : index::is_reading(item.mark)
                            ? analysis->stopwatches[analysis->readings[item.id].stopwatch].timed_stop.site
                            : sections::users_site(analysis->spans(), call);
    if (const std::optional<document::Link> link = sections::link_to_source(analysis->spans(), site))
      menu->addAction("Go to " + plain(link->text).replace("&", "&&"), this,
                      [this, link = *link] { session_.follow(link); });
  }
  menu->popup(where);
}

}  // namespace truelap::views
