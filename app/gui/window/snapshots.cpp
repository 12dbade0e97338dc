#include "app/gui/window/snapshots.h"

#include "app/gui/window/remote_commands.h"

namespace truelap::gui {
namespace {

QString complaint_of(QProcess& process) {
  const QString said = QString::fromUtf8(process.readAllStandardError()).remove("truelap: ").trimmed();
  return said.isEmpty() ? process.errorString() : said;
}

void end_process(QProcess& process) {
  const QSignalBlocker unheard(process);
  process.kill();
  process.waitForFinished();
}

}  // namespace

Snapshots::Snapshots(QString truelap, views::LaunchProfile profile, QString spool)
    : truelap_(std::move(truelap)), profile_(std::move(profile)), spool_(std::move(spool)) {
  taker_.setStandardInputFile(QProcess::nullDevice());
  connect(&taker_, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
    finish_taking(code == 0 && status == QProcess::NormalExit);
  });
  connect(&taker_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart) finish_taking(false);
  });
  connect(&follower_, &QProcess::readyReadStandardOutput, this, [this] {
    follower_.readAllStandardOutput();
    Q_EMIT grew(folder_.filePath("live.truelap"));
  });
  connect(&follower_, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
    if (code != 0 || status != QProcess::NormalExit)
      Q_EMIT failed("Cannot follow the recording: " + complaint_of(follower_));
  });
}

Snapshots::~Snapshots() {
  stop_following();
  if (!is_taking()) return;
  end_process(taker_);
  QFile::remove(output_);
}

void Snapshots::take(const QString& output) {
  if (is_taking()) return;
  output_ = output;
  if (profile_.host.isEmpty()) {
    taker_.start(truelap_, {"snapshot", spool_, "-o", views::literal_name(output)});
  } else {
    taker_.setStandardOutputFile(output);
    taker_.start("ssh", ssh_to_snapshot(profile_, spool_));
  }
}

void Snapshots::finish_taking(bool succeeded) {
  if (succeeded) {
    Q_EMIT taken(output_);
    return;
  }
  QFile::remove(output_);
  Q_EMIT failed("No snapshot was taken: " + complaint_of(taker_));
}

void Snapshots::follow() {
  if (follower_.state() != QProcess::NotRunning) return;
  follower_.start(truelap_, {"snapshot", spool_, "--follow", "--last", QString::number(followed_seconds),
                             "--force", "-o", views::literal_name(folder_.filePath("live.truelap"))});
}

void Snapshots::stop_following() {
  end_process(follower_);
}

}  // namespace truelap::gui
