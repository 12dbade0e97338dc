#pragma once

#include <QDateTime>
#include <QProcess>
#include <QSaveFile>
#include <QStringDecoder>
#include <memory>

#include "views/pages/launch_profile.h"

namespace truelap::gui {

/// One run of `truelap record`, here or through ssh. It ends with `recorded` or `failed`.
class Recording : public QObject {
  Q_OBJECT

 public:
  /// `output` is the local capture, which is replaced if it exists. Throws Error for a profile with a
  /// mistake.
  Recording(const QString& truelap, views::LaunchProfile profile, QString output);
  /// A recorder that is still running is asked to stop, and given a moment to write its capture.
  ~Recording() override;

  void start();
  /// The first call interrupts the program, and the next terminates it. What was recorded is kept.
  void stop();
  /// Tries again to bring a remote capture back.
  void fetch();
  bool running() const { return step_ != Step::idle; }

 Q_SIGNALS:
  void printed(const QString& text);
  void progressed(const QString& text);
  /// Comes once, before the program starts, with a path on its machine.
  void spooling(const QString& spool);
  void recorded(const QString& path);
  /// `can_fetch`: the other machine may have the capture.
  void failed(const QString& message, bool can_fetch);

 private:
  enum class Step : std::uint8_t { idle, recording, fetching, removing };

  bool remote() const { return !profile_.host.isEmpty(); }
  void read_output();
  void read_errors();
  void on_finished(int code, QProcess::ExitStatus status);
  void finish_recording(int code, QProcess::ExitStatus status);
  void fail(const QString& message, bool can_fetch = false);

  views::LaunchProfile profile_;
  QString output_;
  QString remote_name_;
  QDateTime output_before_;
  QProcess process_;
  Step step_ = Step::idle;
  int stops_ = 0;
  bool knows_spool_ = false;
  QStringDecoder output_text_{QStringDecoder::Utf8};
  QStringDecoder error_text_{QStringDecoder::Utf8};
  QString unfinished_line_;
  QStringList last_errors_;  ///< The end of standard error, which explains a failure.
  std::unique_ptr<QSaveFile> fetched_;
};

}  // namespace truelap::gui
