#pragma once

#include <QWidget>

#include "views/common/panel.h"
#include "views/timeline/timeline_view.h"

class QComboBox;
class QSettings;
class QSplitter;
class QTabWidget;

namespace truelap::views {

/// An open capture: stopwatches and verdict on the left, the timeline and the linked views on the right.
class CapturePage : public QWidget {
 public:
  CapturePage(Session& session, const QString& examples);

  TimelineView& timeline() const { return *timeline_; }
  std::vector<Panel*> panels() const;
  Panel& current_panel() const;
  void show_panel(Panel& panel);
  /// Gives the linked views the timeline's room too, or gives it back.
  void enlarge_panels(bool enlarged);

  /// By the names of `chart_names`. Throws Error if the capture has nothing to draw there.
  Figure figure(const QString& name) const;
  static QStringList chart_names();

  void save_layout(QSettings& settings) const;
  void restore_layout(const QSettings& settings);

 private:
  QWidget* make_side();
  QWidget* make_timeline_area();
  void choose_view();
  void load_contents();
  void load_runs();
  void load_position();
  Panel& panel(const QString& name) const;

  Session& session_;
  TimelineView* timeline_;
  QLabel* banner_;
  QComboBox* runs_ = nullptr;
  QLabel* position_ = nullptr;
  QWidget* timeline_area_ = nullptr;
  QTabWidget* tabs_;
  QSplitter* columns_;
  QSplitter* rows_;
  Panel* chosen_for_user_ = nullptr;
  bool enlarged_ = false;
};

}  // namespace truelap::views
