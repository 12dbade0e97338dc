#pragma once

#include <QWidget>
#include <vector>

#include "views/pages/launch_profile.h"

class QCheckBox;
class QFormLayout;
class QLineEdit;
class QPlainTextEdit;

namespace truelap::views {

/// A field for each part of a LaunchProfile.
class ProfileForm : public QWidget {
 public:
  /// `on_return` is called when Enter is pressed in a field.
  explicit ProfileForm(std::function<void()> on_return);

  LaunchProfile profile() const;
  void set_profile(const LaunchProfile& profile);

 private:
  void add_heading(const QString& title);
  QLineEdit* add_field(const QString& title, const QString& hint,
                       const std::function<QString()>& browse = {});
  void add_options();

  std::function<void()> on_return_;
  QFormLayout* form_;
  QPlainTextEdit* environment_;
  std::vector<std::pair<QLineEdit*, QString LaunchProfile::*>> texts_;
  std::vector<std::pair<QLineEdit*, const char*>> values_;
  std::vector<std::pair<QCheckBox*, const char*>> flags_;
};

}  // namespace truelap::views
