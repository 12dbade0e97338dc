#pragma once

#include <QWidget>
#include <optional>

#include <future>
#include "views/common/figure.h"
#include "views/common/session.h"

class QLabel;
class QStackedLayout;

namespace truelap::views {

class DataTable;

/// A view of the session that does its work only while it can be seen.
class Panel : public QWidget {
 public:
  /// Absent if the panel has no chart, or nothing to show in it.
  std::optional<Figure> figure();
  /// Null if the panel has no table, or nothing to show in it.
  const DataTable* table();
  /// Why there is nothing to show; empty if there is something.
  QString hint();

 protected:
  /// The panel is refreshed after each `change`.
  Panel(Session& session, const QString& name, void (Session::*change)());

  /// Called only once there are verdicts. Returns a hint to show instead of the body, or nothing.
  virtual QString refresh() = 0;
  virtual std::optional<Figure> make_figure() { return {}; }
  virtual const DataTable* shown_table() const;
  /// Gives it the caption of a chart that is of no one run.
  Figure of_all_runs(Figure figure) const;

  /// Runs on the window's thread, and returns a hint or nothing, as `refresh` does.
  using Delivery = std::function<QString()>;
  /// For `refresh`: has the rest done on another thread. `work` must touch no widget, and hold on to what it
  /// reads. If the panel is invalidated meanwhile, its result is dropped.
  void compute(std::function<Delivery()> work) { wanted_ = std::move(work); }

  void set_body(QLayout* layout);
  void invalidate();
  /// Calls `update` when the selection changes, unless a refresh is due anyway.
  void follow_selection(std::function<void()> update);
  Session& session() const { return session_; }
  void showEvent(QShowEvent* event) override;
  void timerEvent(QTimerEvent* event) override;

  static constexpr const char* no_stopwatch_hint = "This run has no stopwatch to show.";

 private:
  /// Waits for work that long at most.
  void catch_up(std::chrono::milliseconds patience);
  void show_hint(const QString& text);

  Session& session_;
  QStackedLayout* stack_;
  QLabel* hint_;
  bool stale_ = true;
  std::function<Delivery()> wanted_;
  std::future<Delivery> running_;
  int timer_ = 0;
};

}  // namespace truelap::views
