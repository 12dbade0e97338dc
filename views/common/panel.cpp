#include "views/common/panel.h"

#include <QStackedLayout>

#include "views/common/data_table.h"
#include "views/common/widgets.h"

namespace truelap::views {

Panel::Panel(Session& session, const QString& name, void (Session::*change)())
    : session_(session), stack_(new QStackedLayout(this)), hint_(make_label({}, "hint")) {
  named(this, name);
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  hint_->setAlignment(Qt::AlignCenter);
  hint_->setMargin(16);
  stack_->addWidget(hint_);
  connect(&session, change, this, &Panel::invalidate);
  connect(&session, &Session::restyled, this, &Panel::invalidate);
}

void Panel::set_body(QLayout* layout) {
  stack_->addWidget(widget_of(layout));
}

void Panel::invalidate() {
  stale_ = true;
  if (isVisible()) catch_up();
}

void Panel::follow_selection(std::function<void()> update) {
  connect(&session_, &Session::selection_changed, this, [this, update = std::move(update)] {
    if (!stale_ && hint_->text().isEmpty()) update();
  });
}

void Panel::showEvent(QShowEvent* /*event*/) {
  catch_up();
}

void Panel::catch_up() {
  if (!std::exchange(stale_, false)) return;
  hint_->setText(session_.verdicts() ? refresh() : "The analysis has not finished.");
  stack_->setCurrentIndex(hint_->text().isEmpty() ? 1 : 0);
}

QString Panel::hint() {
  catch_up();
  return hint_->text();
}

std::optional<Figure> Panel::figure() {
  if (!hint().isEmpty()) return {};
  std::optional<Figure> figure = make_figure();
  if (figure && figure->subtitle.isEmpty()) figure->subtitle = session_.caption();
  return figure;
}

const DataTable* Panel::table() {
  return hint().isEmpty() ? dynamic_cast<DataTable*>(findChild<QTableView*>()) : nullptr;
}

}  // namespace truelap::views
