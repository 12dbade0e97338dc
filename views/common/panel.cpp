#include "views/common/panel.h"

#include <QStackedLayout>

#include "views/common/data_table.h"
#include "views/common/widgets.h"

namespace truelap::views {
namespace {

/// Most work is done within this, and a hint that came and went would flicker.
constexpr std::chrono::milliseconds brief_wait(12);

}  // namespace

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
  if (isVisible()) catch_up(brief_wait);
}

void Panel::follow_selection(std::function<void()> update) {
  connect(&session_, &Session::selection_changed, this, [this, update = std::move(update)] {
    if (!stale_ && hint_->text().isEmpty()) update();
  });
}

void Panel::showEvent(QShowEvent* /*event*/) {
  catch_up(brief_wait);
}

void Panel::timerEvent(QTimerEvent* /*event*/) {
  catch_up(0ms);
}

void Panel::catch_up(std::chrono::milliseconds patience) {
  while (stale_ || running_.valid()) {
    if (running_.valid()) {
      if (running_.wait_for(patience) != std::future_status::ready) {
        if (timer_ == 0) timer_ = startTimer(brief_wait);
        return show_hint("Working…");
      }
      const Delivery deliver = running_.get();
      if (!stale_) show_hint(deliver());
      continue;
    }
    stale_ = false;
    const QString text = session_.verdicts() ? refresh() : "The analysis has not finished.";
    if (!wanted_) {
      show_hint(text);
      continue;
    }
    running_ = std::async(std::launch::async, [work = std::exchange(wanted_, nullptr)]() -> Delivery {
      try {
        return work();
      } catch (const std::bad_alloc&) {
        return [] { return "There is not enough memory for this view."; };
      }
    });
  }
  if (timer_ != 0) killTimer(std::exchange(timer_, 0));
}

void Panel::show_hint(const QString& text) {
  hint_->setText(text);
  stack_->setCurrentIndex(text.isEmpty() ? 1 : 0);
}

QString Panel::hint() {
  catch_up(24h);
  return hint_->text();
}

Figure Panel::of_all_runs(Figure figure) const {
  figure.subtitle = session_.caption(false);
  return figure;
}

const DataTable* Panel::shown_table() const {
  return dynamic_cast<DataTable*>(findChild<QTableView*>());
}

std::optional<Figure> Panel::figure() {
  if (!hint().isEmpty()) return {};
  std::optional<Figure> figure = make_figure();
  if (figure && figure->subtitle.isEmpty()) figure->subtitle = session_.caption();
  return figure;
}

const DataTable* Panel::table() {
  return hint().isEmpty() ? shown_table() : nullptr;
}

}  // namespace truelap::views
