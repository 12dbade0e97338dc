#include "views/pages/profile_form.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "views/common/widgets.h"

namespace truelap::views {

ProfileForm::ProfileForm(std::function<void()> on_return)
    : on_return_(std::move(on_return)),
      form_(new QFormLayout(this)),
      environment_(named(new QPlainTextEdit, "Environment")) {
  form_->setContentsMargins(0, 0, 8, 0);
  form_->setVerticalSpacing(5);
  form_->setHorizontalSpacing(12);
  const auto add = [this](QString LaunchProfile::*member, const char* title, const char* hint,
                          const std::function<QString()>& browse = {}) {
    texts_.emplace_back(add_field(title, hint, browse), member);
  };
  add(&LaunchProfile::program, "Program", "./bench, or python",
      [this] { return QFileDialog::getOpenFileName(this, "Program to record"); });
  setFocusProxy(texts_.back().first);
  add(&LaunchProfile::arguments, "Arguments", "--size 4096 'a quoted word'");
  add(&LaunchProfile::folder, "Folder", "Where it runs",
      [this] { return QFileDialog::getExistingDirectory(this, "Folder to run in"); });
  environment_->setProperty("role", "field");
  environment_->setPlaceholderText("NAME=value, one to a line");
  environment_->setTabChangesFocus(true);
  environment_->document()->setDocumentMargin(2);
  environment_->setFixedHeight(fontMetrics().lineSpacing() * 2 + 16);
  form_->addRow("Environment", environment_);
  add(&LaunchProfile::output, "Save as", "A new file, listed under Recent", [this] {
    // Recording asks before it replaces a file.
    return QFileDialog::getSaveFileName(this, "Save the capture as", {}, "Captures (*.truelap)", nullptr,
                                        QFileDialog::DontConfirmOverwrite);
  });
  add_heading("On another machine");
  add(&LaunchProfile::host, "SSH host", "user@host, or a name from ~/.ssh/config");
  add(&LaunchProfile::remote_truelap, "Its truelap", "The path there, if it is not on the PATH");
  add_options();
  add(&LaunchProfile::more_options, "More options", "Any other option of truelap record");
}

void ProfileForm::add_heading(const QString& title) {
  QLabel* heading = make_label(title, "heading");
  heading->setContentsMargins(0, 10, 0, 2);
  form_->addRow(heading);
}

QLineEdit* ProfileForm::add_field(const QString& title, const QString& hint,
                                  const std::function<QString()>& browse) {
  auto* edit = named(new QLineEdit, title);
  edit->setPlaceholderText(hint);
  connect(edit, &QLineEdit::returnPressed, this, on_return_);
  QBoxLayout* row = row_of({edit}, 6);
  if (browse) {
    const auto choose = [edit, browse] {
      if (const QString path = browse(); !path.isEmpty()) edit->setText(path);
    };
    row->addWidget(named(make_button("Browse…", choose), "Browse for " + title));
  }
  form_->addRow(title, row);
  return edit;
}

void ProfileForm::add_options() {
  QBoxLayout* half_full = nullptr;
  for (const RecordOption& option : record_options) {
    if (option.section != nullptr) add_heading(option.section);
    if (option.kind == RecordOption::value) {
      values_.emplace_back(add_field(option.title, option.hint), option.name);
      continue;
    }
    auto* box = named(new QCheckBox(option.title), option.title);
    box->setToolTip(option.hint);
    flags_.emplace_back(box, option.name);
    if (half_full != nullptr) {
      std::exchange(half_full, nullptr)->addWidget(box, 1);
    } else {
      form_->addRow("", half_full = row_of({{box, 1}}));
    }
  }
}

LaunchProfile ProfileForm::profile() const {
  LaunchProfile profile{.environment = environment_->toPlainText()};
  for (const auto& [edit, member] : texts_) profile.*member = edit->text().trimmed();
  for (const auto& [edit, name] : values_) {
    if (!edit->text().trimmed().isEmpty()) profile.options[name] = edit->text().trimmed();
  }
  for (const auto& [box, name] : flags_) {
    if (box->isChecked()) profile.options[name] = true;
  }
  return profile;
}

void ProfileForm::set_profile(const LaunchProfile& profile) {
  environment_->setPlainText(profile.environment);
  for (const auto& [edit, member] : texts_) edit->setText(profile.*member);
  for (const auto& [edit, name] : values_) edit->setText(profile.options.value(name).toString());
  for (const auto& [box, name] : flags_) box->setChecked(profile.options.contains(name));
}

}  // namespace truelap::views
