#pragma once

#include <QMainWindow>

#include "app/gui/window/application.h"
#include "app/gui/window/job_bar.h"
#include "app/gui/window/loading.h"
#include "app/gui/window/recording.h"
#include "app/gui/window/snapshots.h"
#include "views/pages/capture_page.h"
#include "views/pages/record_page.h"
#include "views/pages/start_page.h"

class QLineEdit;
class QStackedWidget;

namespace truelap::gui {

/// Ties the three pages to files and recordings. main_menus.cpp holds its menus and toolbar, and
/// main_recording.cpp its part in recording.
class MainWindow : public QMainWindow {
 public:
  explicit MainWindow(InstalledPaths paths);
  ~MainWindow() override;

  /// The timeline appears as soon as the file is read, and the verdicts follow.
  void open(const QString& path);
  /// Goes back to the start page, and says why.
  void close_capture(const QString& why);
  /// Opens the capture when the program has ended.
  void record(const views::LaunchProfile& profile);
  /// Also compares each capture that is recorded from now on.
  void compare(QString baseline);
  void set_pairing(const spans::Overrides& options);

  views::Session& session() { return session_; }
  views::CapturePage& capture_page() const { return *capture_page_; }
  bool busy() const;

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void add_menus();
  void add_file_menu();
  void add_timeline_menu();
  void add_stopwatch_menu();
  void add_view_menu();
  void add_toolbar();
  /// Whether an action is enabled at all times, or only while a capture is on screen.
  enum class Needs : std::uint8_t { nothing, capture };
  QAction* add_action(QMenu* menu, const QString& title, const QKeySequence& keys, Needs needs,
                      std::function<void()> action);
  void update_actions();

  void load(const QString& path);
  void analyse();
  void prove();
  void offer_snapshots(const views::LaunchProfile& profile, const QString& spool);
  void take_snapshot();
  void follow();
  void stop_following();
  void pause();
  void show_live(const QString& path);
  void show_page(QWidget* page);
  void show_error(const QString& message);
  bool confirm(const QString& question);
  QString ask_for_file(const QString& title);
  void search(const QString& text);

  InstalledPaths paths_;
  views::Session session_;
  std::unique_ptr<Recording> recording_;
  std::unique_ptr<Snapshots> snapshots_;
  bool shows_live_ = false;
  QString baseline_;
  QString recorded_path_;  ///< The capture that `recorded_profile_` made.
  views::LaunchProfile recorded_profile_;

  JobBar* jobs_;
  JobBar* exports_;
  JobBar* live_jobs_;
  QWidget* live_bar_;
  QLabel* keys_hint_;
  QStackedWidget* pages_;
  views::StartPage* start_page_;
  views::RecordPage* record_page_;
  views::CapturePage* capture_page_;
  QLineEdit* search_ = nullptr;
  QLabel* matches_ = nullptr;
  QMenu* export_menu_ = nullptr;
  QList<QAction*> capture_actions_;
};

}  // namespace truelap::gui
