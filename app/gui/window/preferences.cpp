#include "app/gui/window/preferences.h"

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

#include "views/common/qt_text.h"

namespace truelap::gui {
namespace {

constexpr int most_recent_files = 10;

QString pairing_key(const QString& path) {
  return "pairing/" + QString::fromLatin1(path.toUtf8().toPercentEncoding());
}

}  // namespace

QStringList recent_files() {
  return QSettings().value("recent").toStringList();
}

void add_recent_file(const QString& path) {
  QStringList paths = recent_files();
  paths.removeAll(path);
  paths.prepend(path);
  QSettings().setValue("recent", paths.mid(0, most_recent_files));
}

views::LaunchProfile last_profile() {
  return views::profile_from(QSettings().value("record/last").toMap());
}

void set_last_profile(const views::LaunchProfile& profile) {
  QSettings().setValue("record/last", views::to_map(profile));
}

spans::Overrides pairing_for(const QString& path) {
  spans::Overrides options;
  const QStringList words = QSettings().value(pairing_key(path)).toStringList();
  for (qsizetype index = 0; index + 2 < words.size(); index += 3) {
    (words[index] == "pair" ? options.pair : options.unpair)
        .push_back({words[index + 1].toStdString(), words[index + 2].toStdString()});
  }
  return options;
}

void set_pairing_for(const QString& path, const spans::Overrides& options) {
  QStringList words;
  for (const spans::SitePair& sites : options.pair)
    words << "pair" << views::qt(sites.start) << views::qt(sites.stop);
  for (const spans::SitePair& sites : options.unpair)
    words << "unpair" << views::qt(sites.start) << views::qt(sites.stop);
  QSettings settings;
  settings.remove(pairing_key(path));
  if (!words.empty()) settings.setValue(pairing_key(path), words);
}

QString new_capture_path(const QString& program) {
  const QString folder =
      QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/truelap/captures";
  QDir().mkpath(folder);
  const QString stem = folder + "/" + QFileInfo(program).fileName() +
                       QDateTime::currentDateTime().toString("-yyyyMMdd-hhmmss");
  QString path = stem + ".truelap";
  for (int copy = 2; QFileInfo::exists(path); ++copy) path = stem + views::formatted("-{}.truelap", copy);
  return path;
}

}  // namespace truelap::gui
