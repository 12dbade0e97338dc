#pragma once

#include <QApplication>
#include <QIcon>
#include <QString>

namespace truelap::gui {

/// Any view may find, as it handles an event, that a capture which is read by parts has changed under it.
/// This catches the Error, and has the windows close the capture.
class Application : public QApplication {
 public:
  using QApplication::QApplication;
  bool notify(QObject* receiver, QEvent* event) override;
};

struct InstalledPaths {
  QString truelap;  ///< The command-line program.
  QString examples;
};

/// Found from where this program is.
InstalledPaths installed_paths();

/// Sets the names under which settings are kept.
void name_application();
/// Sets the icon, and the theme: the user's choice, or else one that suits the desktop.
void dress_application();

/// An icon from an SVG path on a grid of 16, in the theme's text colour.
QIcon line_icon(const char* path);

}  // namespace truelap::gui
