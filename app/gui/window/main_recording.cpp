// The main window's part in recording.

#include <QDir>
#include <QLineEdit>

#include "app/gui/window/main_window.h"
#include "app/gui/window/preferences.h"
#include "core/model/error.h"
#include "views/common/qt_text.h"

namespace truelap::gui {

void MainWindow::record(const views::LaunchProfile& profile) {
  show_page(record_page_);
  if (recording_ && recording_->running()) return;
  if (!profile.verifies) record_page_->form().set_profile(profile);
  const QDir folder(profile.host.isEmpty() ? profile.folder : QString());
  const QString output =
      profile.output.isEmpty() ? new_capture_path(profile.program) : folder.absoluteFilePath(profile.output);
  if (QFileInfo::exists(output) && !confirm(output + " exists. Replace it?")) return;
  try {
    recording_ = std::make_unique<Recording>(paths_.truelap, profile, output);
  } catch (const Error& error) {
    record_page_->show_ended(error.what());
    return;
  }
  if (!profile.verifies) set_last_profile(profile);
  connect(recording_.get(), &Recording::printed, record_page_, &views::RecordPage::append_output);
  connect(recording_.get(), &Recording::progressed, record_page_, &views::RecordPage::show_progress);
  connect(recording_.get(), &Recording::spooling, this,
          [this, profile](const QString& spool) { offer_snapshots(profile, spool); });
  connect(recording_.get(), &Recording::failed, this, [this](const QString& message, bool can_fetch) {
    stop_following();
    record_page_->show_ended(message, can_fetch);
    show_page(record_page_);
  });
  connect(recording_.get(), &Recording::recorded, this, [this, profile](const QString& path) {
    recorded_path_ = QFileInfo(path).absoluteFilePath();
    recorded_profile_ = profile;
    record_page_->show_ended({});
    load(path);
  });
  record_page_->show_started();
  recording_->start();
}

void MainWindow::prove() {
  const RunInfo& info = session_.run_report()->trace().info;
  QStringList words;
  for (const std::string& word : info.command) words.append(views::qt(word));
  // What this window recorded is run as it was, on its machine and with its environment.
  views::LaunchProfile profile = session_.capture()->path == recorded_path_
                                     ? recorded_profile_
                                     : views::LaunchProfile{.folder = views::qt(info.folder)};
  profile.program = words.value(0);
  profile.arguments = views::join_words(words.mid(1));
  profile.output.clear();
  profile.verifies = true;
  // A capture may be a stranger's, so its command is shown before it is run.
  if (confirm("This runs the program 6 to 16 times, and changes some of those runs on purpose:\n\n" +
              views::plain(views::join_words(words).toStdString()) + "\n\nin " +
              (profile.folder.isEmpty() ? "its folder" : views::plain(profile.folder.toStdString())) +
              (profile.host.isEmpty() ? "" : " on " + profile.host) + ". Run it?"))
    record(profile);
}

void MainWindow::offer_snapshots(const views::LaunchProfile& profile, const QString& spool) {
  snapshots_ = std::make_unique<Snapshots>(paths_.truelap, profile, spool);
  record_page_->offer_snapshots(profile.host.isEmpty());
  connect(snapshots_.get(), &Snapshots::taken, this, &MainWindow::load);
  connect(snapshots_.get(), &Snapshots::grew, this, &MainWindow::show_live);
  connect(snapshots_.get(), &Snapshots::failed, this, [this](const QString& message) {
    stop_following();
    if (recording_->running()) show_error(message);
  });
}

void MainWindow::take_snapshot() {
  snapshots_->take(new_capture_path(record_page_->form().profile().program + "-snapshot"));
}

void MainWindow::follow() {
  jobs_->cancel();
  snapshots_->follow();
  live_bar_->show();
}

void MainWindow::stop_following() {
  if (live_bar_->isHidden()) return;
  snapshots_->stop_following();
  live_jobs_->cancel();
  live_bar_->hide();
  shows_live_ = false;
}

void MainWindow::pause() {
  const bool has_shown = shows_live_;
  stop_following();
  if (!has_shown) return;
  setWindowTitle("Paused – Truelap");
  analyse();
}

void MainWindow::show_live(const QString& path) {
  if (live_jobs_->busy()) return;
  live_jobs_->start({}, [this, path](const Progress& progress) {
    return [this, capture = read_capture(path, progress)] {
      capture->is_live = true;
      search_->clear();
      session_.show_capture(capture);
      setWindowTitle("Live – Truelap");
      if (!std::exchange(shows_live_, true)) show_page(capture_page_);
    };
  });
}

}  // namespace truelap::gui
