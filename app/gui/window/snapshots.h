#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include "views/pages/launch_profile.h"

namespace truelap::gui {

/// Looks into a recording while it runs, with `truelap snapshot`.
class Snapshots : public QObject {
  Q_OBJECT

 public:
  static constexpr int followed_seconds = 5;

  /// `spool` is a path on the profile's machine.
  Snapshots(QString truelap, views::LaunchProfile profile, QString spool);
  ~Snapshots() override;

  /// Saves all that there is so far as the new file `output`, unless one is being taken.
  void take(const QString& output);
  bool is_taking() const { return taker_.state() != QProcess::NotRunning; }

  /// Of a local recording: `grew` comes several times a second.
  void follow();
  void stop_following();

 Q_SIGNALS:
  void taken(const QString& path);
  /// The file has the last seconds, and is replaced by the next.
  void grew(const QString& path);
  void failed(const QString& message);

 private:
  void finish_taking(bool succeeded);

  QString truelap_;
  views::LaunchProfile profile_;
  QString spool_;
  QString output_;
  QTemporaryDir folder_;
  QProcess taker_;
  QProcess follower_;
};

}  // namespace truelap::gui
