#include <QAbstractButton>
#include <QClipboard>
#include <QDir>
#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QThread>
#include <QXmlStreamReader>

#include "app/gui/window/preferences.h"
#include "tests/views/window_fixture.h"

namespace truelap::views {
namespace {

class WindowFiles : public WindowTest {
 protected:
  /// The exit code of truelap-gui, with no display, and what it wrote to standard error.
  std::pair<int, QString> run_gui(const QStringList& arguments) const {
    QProcess process;
    process.start("env", QStringList{"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "QT_QPA_PLATFORM",
                                     paths.truelap + "-gui"} +
                             arguments);
    process.waitForFinished();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardError()};
  }

  /// Draws every view of the open file, in the window and as a figure.
  void draw_everything() const {
    for (Panel* panel : window->capture_page().panels()) {
      show_panel(panel->objectName());
      if (const std::optional<Figure> figure = panel->figure()) {
        EXPECT_FALSE(render_figure(*figure, 0.5).allGray()) << figure->title.toStdString();
      }
    }
  }
};

QString text_of_svg(const std::string& svg) {
  QXmlStreamReader reader(QByteArray::fromStdString(svg));
  QString text;
  while (!reader.atEnd()) {
    if (reader.readNext() == QXmlStreamReader::Characters) text += reader.text().toString() + " ";
  }
  EXPECT_FALSE(reader.hasError()) << reader.errorString().toStdString();
  return text;
}

TEST_F(WindowFiles, TheCommandLineExportsEachChartWithItsCaption) {
  const auto trace = early_stop_program(0ns, "a<b>&c", "<i>&.cu");
  const QString capture = save({{trace}});
  for (const char* chart : {"timeline", "histogram", "ledger", "over-time"}) {
    ASSERT_EQ(run_gui({capture, "--export", chart, "-o", path("chart.svg")}).first, 0) << chart;
    const QString text = text_of_svg(contents_of(scratch / "chart.svg"));
    for (const QString& part : QStringList{"<i>&.cu:10-12", qt(trace->devices[0].name), "Synthetic", " ms"})
      EXPECT_THAT(text, Says(part)) << chart;
  }
  ASSERT_EQ(run_gui({capture, "--export", "histogram", "-o", path("chart.PDF")}).first, 0);
  EXPECT_THAT(contents_of(scratch / "chart.PDF"), testing::StartsWith("%PDF"));
  ASSERT_EQ(run_gui({capture, "--export", "ledger", "--scale", "3", "-o", path("chart.png")}).first, 0);
  EXPECT_GT(QImage(path("chart.png")).width(), 3 * figure_width);
}

TEST_F(WindowFiles, TheCommandLineNamesEachMistake) {
  const QString capture = save({{early_stop_program()}});
  const QString png = path("out.png");
  const std::vector<std::pair<QStringList, const char*>> mistakes{
      {{capture}, "no display"},
      {{capture, "--export", "pie", "-o", png}, "timeline, ledger"},
      {{capture, "--export", "ledger"}, "-o FILE"},
      {{capture, "--export", "ledger", "-o", path("out.gif")}, ".svg"},
      {{capture, "--export", "ledger", "-o", path("absent/out.png")}, "Cannot write"},
      {{capture, "--export", "ledger", "-o", png, "--scale", "1e9"}, "million pixels"},
      {{capture, "--export", "ledger", "-o", png, "--stopwatch", "x.cu:1"}, "no stopwatch x.cu:1"},
      {{capture, "--export", "sweep", "-o", png}, "Record with a sweep"},
      {{path("absent.truelap"), "--export", "ledger", "-o", png}, "absent.truelap"},
  };
  for (const auto& [arguments, message] : mistakes) {
    EXPECT_THAT(run_gui(arguments), testing::Pair(2, Says(message)));
    EXPECT_FALSE(QFileInfo::exists(png));
  }
}

TEST_F(WindowFiles, TheMenuExportsAndCopies) {
  open({{early_stop_program()}});
  save_through_dialog("Ctrl+E", path("timeline"));
  const QImage saved(path("timeline.png"));
  ASSERT_FALSE(saved.isNull());
  press("Ctrl+Alt+C");
  EXPECT_EQ(QApplication::clipboard()->image().size(), saved.size());
  save_through_dialog("Ctrl+Shift+E", path("ledger.svg"));
  EXPECT_THAT(text_of_svg(contents_of(scratch / "ledger.svg")), Says("missed"));
}

TEST_F(WindowFiles, AnImageHoldsTheWholeChartAtEveryScale) {
  open({{early_stop_program()}});
  const Figure figure = window->capture_page().figure("timeline");
  const auto right_end_of_kernels = [&figure](double scale) {
    const QImage image = render_figure(figure, scale);
    int end = 0;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = end; x < image.width(); ++x) {
        if (image.pixelColor(x, y) == light_theme()(tone::kernel)) end = x;
      }
    }
    return end / scale;
  };
  for (const double scale : {0.5, 1.5})
    EXPECT_NEAR(right_end_of_kernels(scale), right_end_of_kernels(1), 5) << scale;
}

TEST_F(WindowFiles, ABadFileLeavesTheOpenOneAlone) {
  open({{early_stop_program()}});
  window->open(qt(scratch.write("<b>notes.txt", "no capture").string()));
  wait_until_idle();
  EXPECT_THAT(window->findChild<QMessageBox*>()->text(), Says("<b>notes.txt"));
  EXPECT_EQ(session().capture()->path, path("saved.truelap"));
  EXPECT_EQ(gui::recent_files(), QStringList{path("saved.truelap")});
}

TEST_F(WindowFiles, TheLastFileDroppedIsTheOneShown) {
  for (const char* name : {"first.truelap", "second.truelap"}) {
    QMimeData file;
    file.setUrls({QUrl::fromLocalFile(save({{early_stop_program()}}, name))});
    QDragEnterEvent enter({50, 50}, Qt::CopyAction, &file, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &enter);
    QDropEvent drop({50, 50}, Qt::CopyAction, &file, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &drop);
  }
  wait_until_idle();
  EXPECT_EQ(gui::recent_files(), QStringList{path("second.truelap")});
}

TEST_F(WindowFiles, CancelledWorkStopsAndDeliversNothing) {
  std::atomic<bool> stopped = false;
  gui::JobBar jobs([](const QString& message) { ADD_FAILURE() << message.toStdString(); });
  jobs.start("Spinning", [&stopped](const Progress& progress) -> gui::JobBar::Delivery {
    const auto on_exit = qScopeGuard([&stopped] { stopped = true; });
    for (;;) progress(0.5);
  });
  ASSERT_TRUE(wait_until([&] { return jobs.isVisible(); }));
  jobs.findChild<QAbstractButton*>("Cancel")->click();
  EXPECT_FALSE(jobs.busy());
  EXPECT_TRUE(wait_until([&] { return stopped && jobs.findChild<QThread*>() == nullptr; }));
}

TEST_F(WindowFiles, EveryExampleCaptureDraws) {
  const QFileInfoList captures = QDir(paths.examples).entryInfoList({"*.truelap"});
  ASSERT_FALSE(captures.empty());
  for (const QFileInfo& capture : captures) {
    window->open(capture.filePath());
    wait_until_idle();
    ASSERT_EQ(session().capture()->path, capture.filePath());
    draw_everything();
  }
}

TEST_F(WindowFiles, ACaptureOpensOnTheViewWithItsMainResult) {
  for (const auto& [example, view] : {std::pair{"per_iteration_sweep", "Sweep"},
                                      {"unsteady_shared", "Runs"},
                                      {"cycles_counters", "Cycles"},
                                      {"missing_sync", "Ledger"}}) {
    window->open(paths.examples + "/" + example + ".truelap");
    wait_until_idle();
    EXPECT_EQ(window->capture_page().current_panel().objectName(), view);
  }
}

TEST_F(WindowFiles, OtherProfilersFilesDraw) {
  const QDir samples(TRUELAP_SAMPLES);
  if (!samples.exists()) GTEST_SKIP() << "no samples in " << TRUELAP_SAMPLES;
  for (const QFileInfo& format : samples.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
    const QFileInfo file = QDir(format.filePath()).entryInfoList(QDir::Files).back();
    window->open(file.filePath());
    wait_until_idle();
    ASSERT_EQ(session().capture()->path, file.absoluteFilePath());
    EXPECT_NE(show_panel("Kernels").table(), nullptr);
    draw_everything();
  }
}

}  // namespace
}  // namespace truelap::views
