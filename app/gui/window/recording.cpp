#include "app/gui/window/recording.h"

#include <QFileInfo>
#include <QLocale>
#include <QUuid>
#include <csignal>

#include "app/gui/window/remote_commands.h"
#include "core/model/error.h"

namespace truelap::gui {
namespace {

constexpr QLatin1String progress_mark("truelap: progress: ");
constexpr QLatin1String spool_mark("truelap: progress: spool ");
constexpr QLatin1String recorder_mark("truelap: ");
constexpr int ssh_failure = 255;
constexpr int closing_wait_ms = 5000;
constexpr qsizetype longest_message = 600;
constexpr qsizetype lines_of_explanation = 3;

}  // namespace

Recording::Recording(const QString& truelap, views::LaunchProfile profile, QString output)
    : profile_(std::move(profile)),
      output_(std::move(output)),
      output_before_(QFileInfo(output_).lastModified()) {
  if (remote()) {
    remote_name_ = QUuid::createUuid().toString(QUuid::Id128).left(12) + ".truelap";
    process_.setProgram("ssh");
    process_.setArguments(ssh_to_record(profile_, remote_name_));
  } else {
    if (!profile_.folder.isEmpty() && !QFileInfo(profile_.folder).isDir()) {
      throw Error("The folder " + profile_.folder.toStdString() + " does not exist.");
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& setting : views::environment_of(profile_))
      environment.insert(setting.section('=', 0, 0), setting.section('=', 1));
    process_.setProcessEnvironment(environment);
    process_.setWorkingDirectory(profile_.folder);
    process_.setStandardInputFile(QProcess::nullDevice());
    // A window started in the background by a script inherits an ignored SIGINT, which Stop relies on.
    process_.setChildProcessModifier([] { std::signal(SIGINT, SIG_DFL); });
    process_.setProgram(truelap);
    // The recorder expands %p and its like in the name.
    QStringList arguments{profile_.command(), "--progress", "-o", views::literal_name(output_)};
    if (output_before_.isValid()) arguments << "--force";
    process_.setArguments(arguments + views::record_arguments(profile_));
  }
  connect(&process_, &QProcess::readyReadStandardOutput, this, &Recording::read_output);
  connect(&process_, &QProcess::readyReadStandardError, this, &Recording::read_errors);
  connect(&process_, &QProcess::finished, this, &Recording::on_finished);
  connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart)
      fail("Cannot start " + process_.program() + ": " + process_.errorString());
  });
}

Recording::~Recording() {
  process_.disconnect(this);
  if (!running()) return;
  stop();
  process_.waitForFinished(closing_wait_ms);
}

void Recording::start() {
  step_ = Step::recording;
  Q_EMIT progressed(remote() ? "connecting to " + profile_.host : "recording");
  process_.start();
}

void Recording::stop() {
  if (process_.processId() <= 0) return;
  ++stops_;
  Q_EMIT progressed("stopping; press Stop again to insist");
  // A connection that hangs passes nothing on, so the third Stop ends ssh itself.
  if (step_ != Step::recording || (remote() && stops_ > 2)) {
    process_.terminate();
  } else if (remote()) {
    process_.write("\n");
  } else {
    kill(static_cast<pid_t>(process_.processId()), stops_ == 1 ? SIGINT : SIGTERM);
  }
}

void Recording::fetch() {
  fetched_ = std::make_unique<QSaveFile>(output_);
  if (!fetched_->open(QIODevice::WriteOnly)) {
    fail("Cannot write " + output_ + ": " + fetched_->errorString() + ".", true);
    return;
  }
  step_ = Step::fetching;
  Q_EMIT progressed("fetching the capture");
  process_.start("ssh", ssh_to_fetch(profile_.host, remote_name_));
}

void Recording::read_output() {
  const QByteArray bytes = process_.readAllStandardOutput();
  if (step_ == Step::recording) Q_EMIT printed(output_text_(bytes));
  if (step_ != Step::fetching) return;
  fetched_->write(bytes);
  Q_EMIT progressed("fetching the capture, " + QLocale().formattedDataSize(fetched_->pos()));
}

void Recording::read_errors() {
  QStringList lines =
      (std::exchange(unfinished_line_, {}) + error_text_(process_.readAllStandardError())).split('\n');
  // Only what may become a progress line is held back, so a program's own progress bar shows at once.
  QString rest = lines.takeLast();
  const bool may_be_progress =
      rest.size() < longest_message && (progress_mark.startsWith(rest) || rest.contains(progress_mark));
  if (may_be_progress) unfinished_line_ = std::exchange(rest, {});
  for (const QString& line : lines) {
    const qsizetype mark = line.indexOf(progress_mark);
    Q_EMIT printed(mark < 0 ? line + '\n' : line.left(mark));
    if (line.startsWith(spool_mark) && !std::exchange(knows_spool_, true)) {
      Q_EMIT spooling(line.mid(spool_mark.size()));
    } else if (mark >= 0) {
      Q_EMIT progressed(line.mid(mark + progress_mark.size()));
    } else if (!line.trimmed().isEmpty()) {
      last_errors_ << line.trimmed().left(longest_message).remove(recorder_mark);
      if (last_errors_.size() > lines_of_explanation) last_errors_.removeFirst();
    }
  }
  Q_EMIT printed(rest);
}

void Recording::on_finished(int code, QProcess::ExitStatus status) {
  Q_EMIT printed(std::exchange(unfinished_line_, {}));
  if (step_ == Step::recording) {
    finish_recording(code, status);
  } else if (step_ == Step::removing) {
    step_ = Step::idle;
    Q_EMIT recorded(output_);
  } else if (status != QProcess::NormalExit || code != 0) {
    fail(profile_.host + " gave no capture.", true);
  } else if (!fetched_->commit()) {
    fail("Cannot write " + output_ + ": " + fetched_->errorString() + ".", true);
  } else {
    step_ = Step::removing;
    process_.start("ssh", ssh_to_remove(profile_.host, remote_name_));
  }
}

void Recording::finish_recording(int code, QProcess::ExitStatus status) {
  // The recorder passes on the program's exit status, so only the file says whether it recorded.
  if (!remote()) {
    const QFileInfo written(output_);
    if (!written.exists() || written.lastModified() == output_before_) {
      fail("Nothing was recorded.");
      return;
    }
    step_ = Step::idle;
    Q_EMIT recorded(output_);
  } else if (status != QProcess::NormalExit || code == ssh_failure) {
    fail("The connection to " + profile_.host +
             " failed or was lost. A recording that had started runs to its end, and leaves " +
             remote_capture_path(remote_name_) + " there.",
         true);
  } else {
    fetch();
  }
}

void Recording::fail(const QString& message, bool can_fetch) {
  step_ = Step::idle;
  fetched_.reset();
  Q_EMIT failed((QStringList{message} + std::exchange(last_errors_, {})).join('\n'), can_fetch);
}

}  // namespace truelap::gui
