#include "tests/views/window_fixture.h"

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>
#include <QtTest/qtestsystem.h>

#include <QAbstractButton>
#include <QDialog>
#include <QDir>
#include <QLineEdit>
#include <QTimer>

#include "core/store/capture_file.h"
#include "tests/support/synthetic_program.h"

namespace truelap::views {

std::shared_ptr<const Trace> early_stop_program(Duration extra, const std::string& kernel,
                                                const std::string& file) {
  SyntheticProgram program(file);
  const EventId start = program.new_event();
  const EventId stop = program.new_event();
  float milliseconds = 0;
  for (int iteration = 0; iteration < 40; ++iteration) {
    const Duration length = (iteration < 20 ? 2ms : 3ms) + iteration * 1013ns + extra;
    program.read_clock(10);
    program.launch(length, SyntheticProgram::legacy, kernel);
    program.read_clock(12);
    program.sync();
    program.read_clock(20);
    program.record(start, 21);
    program.launch(length, SyntheticProgram::legacy, "relu");
    program.record(stop, 23);
    program.sync_event(stop);
    program.read_clock(25);
    milliseconds = program.elapsed(start, stop);
    program.sleep(100us);
  }
  program.print(fmt::format("<b>last</b>: {:.5f} ms\n", milliseconds));
  return std::move(program).finish();
}

void WindowTest::SetUpTestSuite() {
  if (qApp != nullptr) return;
  if (!qEnvironmentVariableIsSet("TRUELAP_OWN_DISPLAY")) qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_QPA_PLATFORMTHEME", {});
  static int count = 1;
  static std::string name = "window_test";
  static char* arguments = name.data();
  // Never destroyed: Qt cannot shut down after main has returned.
  new gui::Application(count, &arguments);
  gui::name_application();
}

WindowTest::WindowTest()
    : paths{QDir().absoluteFilePath("bin/truelap"), QDir().absoluteFilePath("share/truelap/examples")} {
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path("settings"));
  qputenv("XDG_DATA_HOME", path("data").toUtf8());
  gui::dress_application();
  window = std::make_unique<gui::MainWindow>(paths);
  window->showNormal();
  window->resize(1366, 740);
  EXPECT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

QString WindowTest::save(const Capture& capture, const char* name) const {
  store::save_capture(capture, scratch / name);
  return path(name);
}

void WindowTest::open(const Capture& capture) {
  window->open(save(capture));
  wait_until_idle();
  ASSERT_TRUE(session().verdicts());
}

bool WindowTest::wait_until(const std::function<bool()>& condition, int milliseconds) {
  return QTest::qWaitFor(condition, milliseconds);
}

void WindowTest::wait_until_idle() {
  ASSERT_TRUE(wait_until([this] { return !window->busy(); }));
  QTest::qWait(1);
}

Panel& WindowTest::show_panel(const QString& name) const {
  find<QAction>(name).trigger();
  QTest::qWait(1);
  window->grab();
  window->capture_page().current_panel().hint();
  return window->capture_page().current_panel();
}

void WindowTest::press(const char* keys) {
  const QKeyCombination key = QKeySequence(keys)[0];
  QTest::keyClick(QApplication::focusWidget(), key.key(), key.keyboardModifiers());
}

void WindowTest::click(const QString& name) const {
  auto& button = find<QAbstractButton>(name);
  ASSERT_TRUE(button.isVisible() && button.isEnabled()) << name.toStdString();
  QTest::mouseClick(&button, Qt::LeftButton, {}, {8, button.height() / 2});
}

void WindowTest::click_entry(QMenu& menu, QAction* entry) {
  // A menu ignores a click unless the pointer has travelled to it.
  const QPoint point = menu.actionGeometry(entry).center();
  for (int left = 8; left >= 0; --left) {
    const QPoint passed = point - QPoint(left, 0);
    QMouseEvent move(QEvent::MouseMove, passed, menu.mapToGlobal(passed), Qt::NoButton, Qt::NoButton, {});
    QApplication::sendEvent(&menu, &move);
  }
  QTest::mouseClick(&menu, Qt::LeftButton, {}, point);
}

void WindowTest::drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers) {
  QTest::mousePress(&widget, Qt::LeftButton, modifiers, from);
  QMouseEvent move(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, Qt::LeftButton, modifiers);
  QApplication::sendEvent(&widget, &move);
  QTest::mouseRelease(&widget, Qt::LeftButton, modifiers, to);
}

void WindowTest::on_dialog(const std::function<void(QWidget&)>& answer) const {
  QTimer::singleShot(10, window.get(), [this, answer] {
    QWidget* dialog = QApplication::activeModalWidget();
    dialog != nullptr ? answer(*dialog) : on_dialog(answer);
  });
}

void WindowTest::save_through_dialog(const char* keys, const QString& path) const {
  on_dialog([path](QWidget& dialog) {
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog&>(dialog).accept();
  });
  press(keys);
  window->activateWindow();
  EXPECT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

}  // namespace truelap::views
