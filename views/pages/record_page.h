#pragma once

#include <QTimer>

#include "views/common/widgets.h"
#include "views/pages/profile_form.h"

class QProgressBar;

namespace truelap::views {

/// The form for a recording, with the user's saved profiles, beside the program's live output.
class RecordPage : public QWidget {
 public:
  struct Actions {
    std::function<void()> record;
    std::function<void()> stop;
    std::function<void()> fetch;
    std::function<void()> snapshot;
    std::function<void()> follow;
  };

  explicit RecordPage(const Actions& actions);

  ProfileForm& form() const { return *form_; }

  void show_started();
  /// Until it ends.
  void offer_snapshots(bool can_follow);
  void append_output(const QString& text);
  void show_progress(const QString& text);
  /// `problem` is empty after a success. `can_fetch` offers to fetch a capture left on another machine.
  void show_ended(const QString& problem, bool can_fetch = false);

 private:
  QLayout* make_profile_row();
  void load_profile_names();
  void flush_output();

  ProfileForm* form_;
  QComboBox* profiles_;
  QPushButton* record_;
  QPushButton* stop_;
  QPushButton* fetch_;
  QPushButton* snapshot_;
  QPushButton* follow_;
  QProgressBar* busy_;
  QLabel* progress_;
  QLabel* problem_;
  QPlainTextEdit* output_;
  QString pending_;
  QTimer flush_timer_;
};

}  // namespace truelap::views
