#include "views/pages/record_page.h"

#include <QFileInfo>
#include <QInputDialog>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QScrollArea>
#include <QScrollBar>

#include "views/common/qt_text.h"
#include "views/common/theme.h"

namespace truelap::views {
namespace {

// A program can print faster than a window can lay text out. The capture has all of it.
constexpr int most_live_lines = 5000;
constexpr qsizetype most_live_text_at_once = 20'000;
constexpr qsizetype longest_live_line = 2000;

constexpr const char* profiles_key = "record/profiles";

QVariantMap saved_profiles() {
  return QSettings().value(profiles_key).toMap();
}

}  // namespace

RecordPage::RecordPage(const Actions& actions)
    : form_(new ProfileForm(actions.record)),
      profiles_(make_choice("Saved profiles")),
      record_(make_button("Start recording", actions.record, "primary")),
      stop_(make_button("Stop", actions.stop)),
      fetch_(make_button("Fetch the capture", actions.fetch)),
      snapshot_(make_button("Snapshot", actions.snapshot)),
      follow_(make_button("Watch live", actions.follow)),
      busy_(named(new QProgressBar, "Recording")),
      progress_(named(make_label({}, "hint"), "Progress")),
      problem_(named(make_label({}, "problem"), "Problem")),
      output_(named(new QPlainTextEdit, "Live output")) {
  auto* scrolled = new QScrollArea;
  scrolled->setWidget(form_);
  scrolled->setWidgetResizable(true);
  scrolled->setFrameShape(QFrame::NoFrame);
  scrolled->setFocusPolicy(Qt::NoFocus);
  QWidget* side = widget_of(column_of({make_label("Record a program", "title"),
                                       make_profile_row(),
                                       {scrolled, 1},
                                       row_of({record_, stop_, fetch_, snapshot_, follow_, nullptr})},
                                      10));
  side->setMaximumWidth(600);
  output_->setReadOnly(true);
  output_->setProperty("role", "field");
  output_->setFont(code_font());
  output_->setLineWrapMode(QPlainTextEdit::NoWrap);
  output_->setMaximumBlockCount(most_live_lines);
  output_->setPlaceholderText("The program's output appears here. It needs no rebuild and no changes.");
  busy_->setRange(0, 0);
  busy_->setTextVisible(false);
  problem_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  setLayout(row_of({{side, 1}, {column_of({problem_, progress_, busy_, {output_, 1}}, 8), 1}}, 20,
                   {24, 16, 24, 16}));
  setFocusProxy(form_);

  flush_timer_.setSingleShot(true);
  flush_timer_.setInterval(50);
  connect(&flush_timer_, &QTimer::timeout, this, &RecordPage::flush_output);
  load_profile_names();
  show_ended({});
}

QLayout* RecordPage::make_profile_row() {
  connect(profiles_, &QComboBox::textActivated, this,
          [this](const QString& name) { form_->set_profile(profile_from(saved_profiles()[name].toMap())); });
  QPushButton* save = make_button("Save profile…", [this] {
    const QString offered = profiles_->currentIndex() >= 0 ? profiles_->currentText()
                                                           : QFileInfo(form_->profile().program).fileName();
    const QString name =
        QInputDialog::getText(this, "Save profile", "Name:", QLineEdit::Normal, offered).trimmed();
    if (name.isEmpty()) return;
    QVariantMap all = saved_profiles();
    all[name] = to_map(form_->profile());
    QSettings().setValue(profiles_key, all);
    load_profile_names();
    profiles_->setCurrentText(name);
  });
  QPushButton* remove = make_button("Delete", [this] {
    QVariantMap all = saved_profiles();
    all.remove(profiles_->currentText());
    QSettings().setValue(profiles_key, all);
    load_profile_names();
  });
  remove->setEnabled(false);
  connect(profiles_, &QComboBox::currentIndexChanged, remove,
          [remove](int index) { remove->setEnabled(index >= 0); });
  return row_of({{profiles_, 1}, save, remove}, 6, {0, 0, 8, 0});
}

void RecordPage::load_profile_names() {
  const QStringList names = saved_profiles().keys();
  profiles_->clear();
  profiles_->setPlaceholderText(names.empty() ? "No saved profiles" : "Load a saved profile");
  profiles_->addItems(names);
  profiles_->setCurrentIndex(-1);
  profiles_->setEnabled(!names.empty());
}

void RecordPage::show_started() {
  show_ended({});
  output_->clear();
  pending_.clear();
  show_progress("Starting");
  busy_->show();
  stop_->setEnabled(true);
  stop_->setFocus();
  form_->setEnabled(false);
  record_->setEnabled(false);
}

void RecordPage::offer_snapshots(bool can_follow) {
  snapshot_->show();
  follow_->setVisible(can_follow);
}

void RecordPage::append_output(const QString& text) {
  pending_ += text;
  if (pending_.size() > most_live_text_at_once) pending_ = "\n[…]\n" + pending_.right(most_live_text_at_once);
  if (!flush_timer_.isActive()) flush_timer_.start();
}

void RecordPage::flush_output() {
  QScrollBar* bar = output_->verticalScrollBar();
  const bool at_end = bar->value() == bar->maximum();
  QTextCursor cursor(output_->document());
  cursor.movePosition(QTextCursor::End);
  if (cursor.positionInBlock() > longest_live_line) cursor.insertBlock();
  cursor.insertText(without_terminal_codes(std::exchange(pending_, {})));
  if (at_end) bar->setValue(bar->maximum());
}

void RecordPage::show_progress(const QString& text) {
  progress_->setText(text.left(1).toUpper() + text.mid(1) + "…");
  progress_->show();
}

void RecordPage::show_ended(const QString& problem, bool can_fetch) {
  flush_output();
  problem_->setText(problem);
  problem_->setVisible(!problem.isEmpty());
  progress_->hide();
  busy_->hide();
  fetch_->setVisible(can_fetch);
  snapshot_->hide();
  follow_->hide();
  form_->setEnabled(true);
  record_->setEnabled(true);
  if (stop_->hasFocus()) form_->setFocus();
  stop_->setEnabled(false);
}

}  // namespace truelap::views
