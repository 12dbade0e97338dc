#include "app/gui/window/main_window.h"

#include <QCloseEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>

#include "app/gui/window/preferences.h"
#include "views/common/qt_text.h"
#include "views/pages/record_page.h"
#include "views/pages/start_page.h"

namespace truelap::gui {
namespace {

constexpr QSize first_size(1500, 900);

QString dropped_file(const QMimeData& dropped) {
  return dropped.urls().size() == 1 ? dropped.urls().front().toLocalFile() : QString();
}

}  // namespace

MainWindow::MainWindow(InstalledPaths paths)
    : paths_(std::move(paths)),
      jobs_(new JobBar([this](const QString& message) { show_error(message); })),
      exports_(new JobBar([this](const QString& message) { show_error(message); })),
      live_jobs_(new JobBar([this](const QString& message) {
        stop_following();
        show_error(message);
      })),
      live_bar_(views::widget_of(views::row_of(
          {views::make_label(QString("The\u00a0last\u00a0%1\u00a0s").arg(Snapshots::followed_seconds)),
           views::make_button(
               "Pause and analyse", [this] { pause(); }, "primary")},
          8, {0, 0, 8, 0}))),
      keys_hint_(views::make_label({}, "hint")),
      pages_(new QStackedWidget),
      start_page_(new views::StartPage(
          {.record = [this] { show_page(record_page_); },
           .browse = [this] { open(ask_for_file("Open")); },
           .open = [this](const QString& path) { open(path); },
           .record_example = [this](const QString& program) { record({.program = program}); }},
          paths_.examples)),
      record_page_(new views::RecordPage({.record = [this] { record(record_page_->form().profile()); },
                                          .stop = [this] { recording_->stop(); },
                                          .fetch =
                                              [this] {
                                                record_page_->show_started();
                                                recording_->fetch();
                                              },
                                          .snapshot = [this] { take_snapshot(); },
                                          .follow = [this] { follow(); }})),
      capture_page_(new views::CapturePage(session_, paths_.examples)) {
  for (QWidget* page : std::initializer_list<QWidget*>{start_page_, record_page_, capture_page_})
    pages_->addWidget(page);
  setCentralWidget(pages_);
  keys_hint_->setWordWrap(false);
  keys_hint_->setIndent(8);
  statusBar()->addWidget(keys_hint_);
  statusBar()->addPermanentWidget(exports_);
  statusBar()->addPermanentWidget(jobs_);
  statusBar()->addPermanentWidget(live_bar_);
  live_bar_->hide();
  live_jobs_->setParent(this);
  statusBar()->setSizeGripEnabled(false);
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  setWindowTitle("Truelap");
  add_menus();
  connect(&session_, &views::Session::proof_requested, this, &MainWindow::prove);

  const QSettings settings;
  if (!restoreGeometry(settings.value("layout/window").toByteArray())) {
    resize(first_size.boundedTo(screen()->availableSize() * 0.9));
    if (size() != first_size) setWindowState(Qt::WindowMaximized);
  }
  capture_page_->restore_layout(settings);
  record_page_->form().set_profile(last_profile());
  show_page(start_page_);
}

MainWindow::~MainWindow() {
  // The pages refer to the session, which would otherwise go first.
  snapshots_.reset();
  recording_.reset();
  delete pages_;
}

bool MainWindow::busy() const {
  return jobs_->busy() || exports_->busy() || (recording_ && recording_->running()) ||
         (snapshots_ && snapshots_->is_taking());
}

void MainWindow::open(const QString& path) {
  if (path.isEmpty()) return;
  baseline_.clear();
  load(path);
}

void MainWindow::close_capture(const QString& why) {
  if (!session_.capture()) return;
  jobs_->cancel();
  session_.show_capture(nullptr);
  setWindowTitle("Truelap");
  show_page(start_page_);
  show_error(why);
}

void MainWindow::load(const QString& path) {
  stop_following();
  jobs_->start("Opening " + QFileInfo(path).fileName(), [this, path](const Progress& progress) {
    return [this, capture = read_capture(path, progress)] {
      search_->clear();
      session_.show_capture(capture);
      add_recent_file(capture->path);
      setWindowTitle(QFileInfo(capture->path).fileName() + " – Truelap");
      show_page(capture_page_);
      analyse();
    };
  });
}

void MainWindow::analyse() {
  stop_following();
  const std::shared_ptr<const views::OpenCapture> capture = session_.capture();
  jobs_->start("Finding the stopwatches",
               [this, capture, options = pairing_for(capture->path)](const Progress& progress) {
                 return [this, verdicts = judge(capture->capture, options, progress)] {
                   session_.show_verdicts(verdicts);
                   compare(baseline_);
                 };
               });
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it may be given `baseline_`, which it clears.
void MainWindow::compare(QString baseline) {
  if (baseline.isEmpty() || !session_.capture()) return;
  if (!session_.verdicts()) {
    baseline_ = baseline;
    if (!jobs_->busy()) analyse();
    return;
  }
  baseline_.clear();
  jobs_->start("Comparing", [this, baseline, verdicts = session_.verdicts()](const Progress& progress) {
    return [this, baseline, compared = compare_with(baseline, *verdicts, progress)] {
      baseline_ = baseline;
      session_.show_comparison(compared);
    };
  });
}

void MainWindow::set_pairing(const spans::Overrides& options) {
  set_pairing_for(session_.capture()->path, options);
  analyse();
}

void MainWindow::show_page(QWidget* page) {
  if (page == start_page_) start_page_->set_recent(recent_files());
  pages_->setCurrentWidget(page);
  page->setFocus();
  keys_hint_->setText(page == capture_page_ ? "W and S zoom   ·   A and D pan   ·   F fits   ·   Drag on the "
                                              "ruler for a range   ·   F1 lists all shortcuts"
                                            : "");
  update_actions();
}

void MainWindow::show_error(const QString& message) {
  auto* box = new QMessageBox(QMessageBox::Warning, "Truelap", {}, QMessageBox::Ok, this);
  box->setTextFormat(Qt::PlainText);
  box->setText(message);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

bool MainWindow::confirm(const QString& question) {
  QMessageBox box(QMessageBox::Question, "Truelap", {}, QMessageBox::Yes | QMessageBox::No, this);
  box.setTextFormat(Qt::PlainText);
  box.setText(question);
  box.setDefaultButton(QMessageBox::No);
  return box.exec() == QMessageBox::Yes;
}

QString MainWindow::ask_for_file(const QString& title) {
  return QFileDialog::getOpenFileName(this, title, QFileInfo(recent_files().value(0)).path(),
                                      "All files (*);;Truelap captures (*.truelap)");
}

void MainWindow::search(const QString& text) {
  const std::uint64_t matches = capture_page_->timeline().search(text);
  matches_->setText(text.isEmpty() ? "" : views::qt(counted(matches, "match", "matches")));
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (recording_ && recording_->running() && !confirm("A recording is running. Stop it and quit?")) {
    event->ignore();
    return;
  }
  QSettings settings;
  settings.setValue("layout/window", saveGeometry());
  if (session_.capture()) capture_page_->save_layout(settings);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_file(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  open(dropped_file(*event->mimeData()));
}

}  // namespace truelap::gui
