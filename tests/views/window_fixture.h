#pragma once

#include <gmock/gmock.h>

#include <QApplication>
#include <QDir>
#include <QLabel>
#include <functional>

#include <QMenu>
#include "app/gui/window/main_window.h"
#include "tests/support/scratch_folder.h"
#include "views/common/qt_text.h"

inline void PrintTo(const QString& text, std::ostream* out) {
  *out << text.toStdString();
}

namespace truelap::views {

MATCHER_P(Says, part, "") {
  return arg.contains(part);
}

/// A host timer that stops before its kernel ends (lines 10-12), then events and a host timer that are right
/// (21-23 and 20-25). In the second half of the iterations the kernel takes 3 ms instead of 2.
std::shared_ptr<const Trace> early_stop_program(Duration extra = 0ns, const std::string& kernel = "gemm",
                                                const std::string& file = "bench.cu");

/// A real recording from tests/cases.
inline QString case_capture(const char* name) {
  return QDir(TRUELAP_SOURCE).absoluteFilePath("tests/cases/captures/" + QString(name) + ".truelap");
}

/// The real window, offscreen unless under_xvfb.sh runs it, with settings of its own.
class WindowTest : public testing::Test {
 protected:
  static void SetUpTestSuite();
  WindowTest();

  QString path(const char* name) const { return qt((scratch / name).string()); }
  QString save(const Capture& capture, const char* name = "saved.truelap") const;
  /// Returns once the verdicts are on screen.
  void open(const Capture& capture);
  [[nodiscard]] static bool wait_until(const std::function<bool()>& condition, int milliseconds = 30'000);
  void wait_until_idle();

  template <class Widget = QWidget>
  Widget& find(const QString& name) const {
    auto* found = window->findChild<Widget*>(name);
    if (found == nullptr) throw std::runtime_error("the window has nothing named " + name.toStdString());
    return *found;
  }
  QString label(const QString& name) const { return find<QLabel>(name).text(); }
  /// Returns once it is filled.
  Panel& show_panel(const QString& name) const;
  static void press(const char* keys);
  void click(const QString& name) const;
  static void click_entry(QMenu& menu, QAction* entry);
  static void drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {});
  /// Calls `answer` with the next modal dialog, once it is open.
  void on_dialog(const std::function<void(QWidget&)>& answer) const;
  /// Presses `keys` and gives the file dialog that they open this path.
  void save_through_dialog(const char* keys, const QString& path) const;

  /// It needs a CUDA Toolkit.
  static bool recorder_is_built() { return !QDir("lib/truelap").entryList({"*inject*"}).empty(); }

  Session& session() const { return window->session(); }
  TimelineView& timeline() const { return window->capture_page().timeline(); }

  ScratchFolder scratch;
  gui::InstalledPaths paths;
  std::unique_ptr<gui::MainWindow> window;
};

}  // namespace truelap::views
