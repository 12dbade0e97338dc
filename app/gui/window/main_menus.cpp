#include <QApplication>
#include <QFileInfo>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

#include "app/gui/window/exporting.h"
#include "app/gui/window/main_window.h"
#include "app/gui/window/preferences.h"
#include "views/common/qt_text.h"
#include "views/pages/pairing_dialog.h"
#include "views/pages/record_page.h"
#include "views/pages/shortcut_sheet.h"
#include "views/pages/start_page.h"

namespace truelap::gui {
namespace {

constexpr double zoom_step = 1.5;
constexpr double pan_step = 0.12;
constexpr int message_ms = 8000;

struct Tool {
  const char* action;  ///< Its text in the menus.
  const char* label;
  const char* icon;
};

constexpr std::array<Tool, 7> tools{{
    {"Start page", "Start", "M2.5 7.5 8 2.5l5.5 5v6h-4v-4h-3v4h-4z"},
    {"Record…", "Record", "M8 2a6 6 0 1 0 .01 0zM8 6a2 2 0 1 0 .01 0zM8 7.3a.7.7 0 1 0 .01 0z"},
    {"Record again", "Record again", "M13.2 9a5.3 5.3 0 1 1-1.4-4.7L13.5 6M13.5 2.5V6H10"},
    {"Open…", "Open", "M1.5 3.5h4.5l1.5 2h7v7.5h-13z"},
    {"Capture", "Capture", "M2.5 4h6M4.5 8h9M6.5 12h5"},
    {"Compare with a baseline…", "Compare", "M2.5 5h11M11 2.5 13.5 5 11 7.5M13.5 11h-11M5 8.5 2.5 11 5 13.5"},
    {"Export", "Export", "M8 10V2.5M5 5.2l3-3 3 3M2.5 9.5v4h11v-4"},
}};

}  // namespace

QAction* MainWindow::add_action(QMenu* menu, const QString& title, const QKeySequence& keys, Needs needs,
                                std::function<void()> action) {
  QAction* added = menu->addAction(title);
  added->setObjectName(QString(title).remove('&'));
  added->setShortcut(keys);
  connect(added, &QAction::triggered, this, std::move(action));
  if (needs == Needs::capture) capture_actions_.append(added);
  return added;
}

void MainWindow::add_menus() {
  add_file_menu();
  export_menu_ = new ExportMenu(
      this, session_, *capture_page_, *exports_,
      {.done = [this](const QString& message) { statusBar()->showMessage(message, message_ms); },
       .failed = [this](const QString& message) { show_error(message); }});
  export_menu_->menuAction()->setObjectName("Export");
  capture_actions_ << menuBar()->addMenu(export_menu_) << export_menu_->actions();
  add_timeline_menu();
  add_stopwatch_menu();
  add_view_menu();
  QMenu* help = menuBar()->addMenu("&Help");
  add_action(help, "&Shortcuts", {"F1"}, Needs::nothing, [this] { views::show_shortcut_sheet(*menuBar()); });
  add_action(help, "&About Truelap", {}, Needs::nothing, [this] {
    QMessageBox::about(this, "About Truelap",
                       "Truelap " + QApplication::applicationVersion() +
                           "\nShows where and why a CUDA program's timers disagree.\n\nBuilt with Qt and "
                           "QCustomPlot. QCustomPlot is under the GNU GPL, version 3.");
  });
  add_toolbar();
}

void MainWindow::add_file_menu() {
  QMenu* menu = menuBar()->addMenu("&File");
  add_action(menu, "&Record…", {"Ctrl+R"}, Needs::nothing, [this] { show_page(record_page_); });
  add_action(menu, "Record &again", {"F5"}, Needs::nothing,
             [this] { record(record_page_->form().profile()); });
  add_action(menu, "S&top recording", {"Shift+F5"}, Needs::nothing, [this] {
    if (recording_) recording_->stop();
  });
  menu->addSeparator();
  add_action(menu, "&Open…", {"Ctrl+O"}, Needs::nothing, [this] { open(ask_for_file("Open")); });
  QMenu* recent = menu->addMenu("Open r&ecent");
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& path : recent_files())
      recent->addAction(QString(path).replace("&", "&&"), this, [this, path] { open(path); });
    recent->setEnabled(!recent->isEmpty());
  });
  add_action(menu, "&Compare with a baseline…", {"Ctrl+B"}, Needs::capture,
             [this] { compare(ask_for_file("Baseline to compare with")); });
  menu->addSeparator();
  add_action(menu, "&Quit", {"Ctrl+Q"}, Needs::nothing, [this] { close(); });
}

void MainWindow::add_timeline_menu() {
  QMenu* menu = menuBar()->addMenu("&Timeline");
  views::TimelineView& timeline = capture_page_->timeline();
  const auto add = [&](const char* title, const char* keys, std::function<void()> action) {
    add_action(menu, title, {keys}, Needs::capture, std::move(action));
  };
  add("Zoom in", "W", [&timeline] { timeline.zoom(1 / zoom_step); });
  add("Zoom out", "S", [&timeline] { timeline.zoom(zoom_step); });
  add("Pan left", "A", [&timeline] { timeline.pan(-pan_step); });
  add("Pan right", "D", [&timeline] { timeline.pan(pan_step); });
  add("Fit the selection", "F", [&timeline] { timeline.fit_selection(); });
  add("Fit the whole run", "Shift+F", [&timeline] { timeline.fit_all(); });
  add("Previous view", "Alt+Left", [&timeline] { timeline.go_through_history(false); });
  add("Next view", "Alt+Right", [&timeline] { timeline.go_through_history(true); });
  menu->addSeparator();
  add("Search by name", "Ctrl+F", [this] {
    search_->setFocus();
    search_->selectAll();
  });
  add("Next match", "F3", [&timeline] { timeline.next_match(false); });
  add("Previous match", "Shift+F3", [&timeline] { timeline.next_match(true); });
  add("Clear the search and the selection", "Esc", [this, &timeline] {
    search_->clear();
    timeline.clear_marks();
    timeline.setFocus();
  });
}

void MainWindow::add_stopwatch_menu() {
  QMenu* menu = menuBar()->addMenu("&Stopwatch");
  add_action(menu, "Previous reading", {Qt::Key_Comma}, Needs::capture,
             [this] { session_.step_reading(-1); });
  add_action(menu, "Next reading", {Qt::Key_Period}, Needs::capture, [this] { session_.step_reading(1); });
  add_action(menu, "Show the evidence", {"E"}, Needs::capture, [this] {
    const Stopwatch* stopwatch = session_.stopwatch();
    if (stopwatch != nullptr && !stopwatch->findings.empty())
      session_.show_evidence(stopwatch->findings.front().evidence);
  });
  menu->addSeparator();
  add_action(menu, "&Pair clock reads…", {"Ctrl+P"}, Needs::capture, [this] {
    const std::shared_ptr<const views::Verdicts> verdicts = session_.verdicts();
    if (!verdicts) return;
    if (const auto options =
            views::ask_for_pairing(this, session_.analysis()->spans().clock_sites, verdicts->options))
      set_pairing(*options);
  });
  QAction* unpair = add_action(menu, "&Unpair this stopwatch", {}, Needs::nothing, [this] {
    spans::Overrides options = session_.verdicts()->options;
    views::set_paired(options, {session_.stopwatch()->start.text(), session_.stopwatch()->stop.text()},
                      false);
    set_pairing(options);
  });
  unpair->setEnabled(false);
  connect(&session_, &views::Session::stopwatch_changed, unpair, [this, unpair] {
    unpair->setEnabled(session_.stopwatch() != nullptr && session_.stopwatch()->kind == StopwatchKind::host);
  });
  add_action(menu, "Analyse again", {}, Needs::capture, [this] { analyse(); });
}

void MainWindow::add_view_menu() {
  QMenu* menu = menuBar()->addMenu("&View");
  add_action(menu, "&Start page", {"Ctrl+H"}, Needs::nothing, [this] { show_page(start_page_); });
  add_action(menu, "&Capture", {"Ctrl+L"}, Needs::nothing, [this] { show_page(capture_page_); });
  menu->addSeparator();
  const QStringList numbered{"Ledger", "Histogram", "Over time", "Kernels", "Output",
                             "Source", "Steps",     "Flame",     "Runs"};
  for (views::Panel* panel : capture_page_->panels()) {
    const qsizetype number = numbered.indexOf(panel->objectName()) + 1;
    const QKeySequence keys = number > 0 ? QKeySequence(views::formatted("Ctrl+{}", number)) : QKeySequence();
    add_action(menu, panel->objectName(), keys, Needs::capture,
               [this, panel] { capture_page_->show_panel(*panel); });
  }
  menu->addSeparator();
  QAction* enlarge = add_action(menu, "&Hide the timeline", {"Ctrl+M"}, Needs::capture, [] {});
  enlarge->setCheckable(true);
  connect(enlarge, &QAction::toggled, capture_page_, &views::CapturePage::enlarge_panels);
  const auto add_switch = [&](const char* title, const char* key, void (views::TimelineView::*set)(bool)) {
    QAction* action = add_action(menu, title, {}, Needs::capture, [] {});
    action->setCheckable(true);
    connect(action, &QAction::toggled, &capture_page_->timeline(), set);
    action->setChecked(QSettings().value(key).toBool());
    connect(action, &QAction::toggled, this, [key](bool on) { QSettings().setValue(key, on); });
  };
  add_switch("Hide rows that are &empty here", "timeline/hide_empty",
             &views::TimelineView::set_hides_empty_rows);
  add_switch("Colour by &kernel", "timeline/by_kernel", &views::TimelineView::set_colours_by_kernel);
  add_action(menu, "Switch &theme", {"Ctrl+D"}, Needs::nothing, [this] {
    views::apply_theme(!views::theme().dark);
    QSettings().setValue("dark", views::theme().dark);
    Q_EMIT session_.restyled();
  });
}

void MainWindow::add_toolbar() {
  QToolBar* bar = addToolBar("Tools");
  bar->setMovable(false);
  bar->setIconSize({16, 16});
  for (const Tool& tool : tools) {
    auto* action = findChild<QAction*>(tool.action);
    auto* button = views::named(new QToolButton, tool.label);
    button->setText(tool.label);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setFocusPolicy(Qt::TabFocus);
    button->setIcon(line_icon(tool.icon));
    button->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
    button->setMenu(action->menu());
    button->setPopupMode(QToolButton::InstantPopup);
    connect(button, &QToolButton::clicked, action, &QAction::trigger);
    connect(&session_, &views::Session::restyled, button,
            [button, &tool] { button->setIcon(line_icon(tool.icon)); });
    QAction* placed = bar->addWidget(button);
    connect(action, &QAction::enabledChanged, placed, &QAction::setVisible);
  }
  matches_ = views::named(views::make_label({}, "hint"), "Matches");
  matches_->setWordWrap(false);
  search_ = views::named(new QLineEdit, "Search");
  search_->setPlaceholderText("Search kernels, calls and ranges");
  search_->setClearButtonEnabled(true);
  search_->setFixedWidth(260);
  search_->setAcceptDrops(false);
  QWidget* end = views::widget_of(views::row_of({nullptr, matches_, search_}));
  end->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar->addWidget(end);
  connect(search_, &QLineEdit::textChanged, this, &MainWindow::search);
  connect(&session_, &views::Session::contents_changed, this, [this] { search(search_->text()); });
  connect(search_, &QLineEdit::returnPressed, this, [this] {
    capture_page_->timeline().next_match(QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier));
  });
}

void MainWindow::update_actions() {
  const bool on_capture = pages_->currentWidget() == capture_page_;
  for (QAction* action : capture_actions_) action->setEnabled(on_capture);
  findChild<QAction*>("Capture")->setEnabled(session_.capture() && !on_capture);
  findChild<QAction*>("Record again")->setEnabled(!last_profile().program.isEmpty());
  search_->setVisible(on_capture);
  matches_->setVisible(on_capture);
}

}  // namespace truelap::gui
