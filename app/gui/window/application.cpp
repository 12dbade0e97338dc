#include "app/gui/window/application.h"

#include <QDir>
#include <QPainter>
#include <QPalette>
#include <QSettings>
#include <QSvgRenderer>

#include "app/gui/window/main_window.h"
#include "core/model/error.h"
#include "generated/built_in.h"
#include "views/common/qt_text.h"
#include "views/common/theme.h"

namespace truelap::gui {
namespace {

QIcon icon_from_svg(const QByteArray& svg, std::initializer_list<int> sizes) {
  QSvgRenderer renderer(svg);
  QIcon icon;
  for (const int size : sizes) {
    QPixmap pixmap(size, size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    renderer.render(&painter);
    painter.end();
    icon.addPixmap(pixmap);
  }
  return icon;
}

}  // namespace

bool Application::notify(QObject* receiver, QEvent* event) {
  try {
    return QApplication::notify(receiver, event);
  } catch (const Error& error) {
    for (QWidget* widget : topLevelWidgets()) {
      auto* window = dynamic_cast<MainWindow*>(widget);
      if (window == nullptr) continue;
      // Not at once: this may be in the middle of painting.
      QMetaObject::invokeMethod(
          window, [window, why = views::plain(error.what())] { window->close_capture(why); },
          Qt::QueuedConnection);
    }
    return true;
  }
}

InstalledPaths installed_paths() {
  const QString programs = QCoreApplication::applicationDirPath();
  return {programs + "/truelap", QDir::cleanPath(programs + "/../share/truelap/examples")};
}

void name_application() {
  QCoreApplication::setOrganizationName("truelap");
  QCoreApplication::setApplicationName("truelap-gui");
  QCoreApplication::setApplicationVersion(truelap_version);
}

void dress_application() {
  QApplication::setDesktopFileName("truelap");
  QApplication::setWindowIcon(icon_from_svg(truelap_icon, {32, 64, 128}));
  const bool dark_desktop = QApplication::palette().window().color().lightness() < 128;
  views::apply_theme(QSettings().value("dark", dark_desktop).toBool());
}

QIcon line_icon(const char* path) {
  return icon_from_svg(
      views::formatted("<svg viewBox='0 0 16 16'><path d='{}' fill='none' stroke='{}' stroke-width='1.3' "
                       "stroke-linecap='round' stroke-linejoin='round'/></svg>",
                       path, views::theme().text.name().toStdString())
          .toUtf8(),
      {16, 32});
}

}  // namespace truelap::gui
