#pragma once

#include <QMenu>

#include "app/gui/window/job_bar.h"
#include "views/pages/capture_page.h"

namespace truelap::gui {

/// Saves charts, tables and the whole capture, asking for each file's name.
class ExportMenu : public QMenu {
 public:
  struct Messages {
    std::function<void(const QString&)> done;
    std::function<void(const QString&)> failed;
  };

  ExportMenu(QWidget* window, views::Session& session, views::CapturePage& page, JobBar& jobs,
             Messages messages);

 private:
  void add(const QString& title, const QKeySequence& keys, std::function<void()> action);
  void add_reports();
  /// Empty if cancelled. A name with no ending gets that of the chosen filter.
  QString ask_for_path(const QString& suffix, const QStringList& filters);
  views::Figure view_figure() const;
  void save(const views::Figure& figure, const QString& suffix);
  void copy(const views::Figure& figure);

  views::Session& session_;
  views::CapturePage& page_;
  JobBar& jobs_;
  Messages messages_;
  QAction* redact_ = nullptr;
};

}  // namespace truelap::gui
