// What people open the window for, on real recordings, with the mouse alone, in both themes at 1280x720.
// With TRUELAP_SCREENSHOTS set to a folder, each step leaves a picture there.

#include <QtTest/qtestmouse.h>
#include <QtTest/qtestsystem.h>

#include <QAbstractItemView>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QImage>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTimer>

#include "tests/views/window_fixture.h"
#include "views/charts/chart_view.h"
#include "views/charts/lanes_chart.h"
#include "views/common/data_table.h"

namespace truelap::views {
namespace {

class Tasks : public WindowTest, public testing::WithParamInterface<bool> {
 protected:
  Tasks() {
    if (theme().dark != GetParam()) find<QAction>("Switch theme").trigger();
    window->resize(1280, 695);  // Less the title bar.
    EXPECT_TRUE(wait_until([this] { return window->size() == QSize(1280, 695); }));
    QSettings().setValue("export/folder", path(""));
  }

  void start_with(const char* name) {
    window->open(case_capture(name));
    wait_until_idle();
    look();
  }

  void look() {
    window->capture_page().current_panel().hint();
    QTest::qWait(1);
    EXPECT_EQ(window->size(), QSize(1280, 695)) << "something does not fit";
    const QString folder = qEnvironmentVariable("TRUELAP_SCREENSHOTS");
    if (folder.isEmpty()) return;
    QTest::qWait(300);
    window->grab().save(
        QString("%1/%2-%3-x%4-%5.png")
            .arg(folder, qt(testing::UnitTest::GetInstance()->current_test_info()->name()).section('/', 0, 0),
                 GetParam() ? "dark" : "light")
            .arg(window->devicePixelRatio())
            .arg(++pictures_));
  }

  void click_tab(const QString& name) {
    QTabBar& bar = *find<QTabWidget>("Views").tabBar();
    for (int tab = 0; tab < bar.count(); ++tab) {
      if (bar.tabText(tab) == name) QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.tabRect(tab).center());
    }
    ASSERT_EQ(window->capture_page().current_panel().objectName(), name);
    look();
  }

  /// The link must be on screen without scrolling.
  void click_link(const char* browser_name, const QString& text) {
    auto& browser = find<QTextBrowser>(browser_name);
    QTextCursor cursor = browser.document()->find(text);
    ASSERT_FALSE(cursor.isNull()) << browser.toPlainText().toStdString();
    cursor.setPosition(cursor.selectionStart() + 2);
    const QPoint point = browser.cursorRect(cursor).center();
    ASSERT_TRUE(browser.isVisible() && browser.viewport()->rect().contains(point));
    QTest::mouseClick(browser.viewport(), Qt::LeftButton, {}, point);
    QTest::qWait(1);
    look();
  }

  void choose(const char* list_name, int entry) {
    auto& list = find<QComboBox>(list_name);
    QTest::mouseClick(&list, Qt::LeftButton);
    // A list takes a release that comes at once for the end of the click that opened it.
    QTest::qWait(QApplication::doubleClickInterval() + 50);
    QTest::mouseClick(list.view()->viewport(), Qt::LeftButton, {},
                      list.view()->visualRect(list.model()->index(entry, 0)).center());
    ASSERT_EQ(list.currentIndex(), entry);
    look();
  }

  static void accept(QWidget& dialog) {
    QTest::mouseClick(dialog.findChild<QDialogButtonBox*>()->buttons().front(), Qt::LeftButton);
  }

  /// Under the name that the dialog offers.
  void export_as(const QString& entry) {
    QTimer::singleShot(10, window.get(), [this, entry] {
      auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
      ASSERT_NE(menu, nullptr);
      on_dialog(accept);
      for (QAction* action : menu->actions()) {
        if (action->text().remove('&').startsWith(entry)) click_entry(*menu, action);
      }
    });
    for (QAbstractButton* button : window->findChildren<QAbstractButton*>("Export"))
      QTest::mouseClick(button, Qt::LeftButton);
  }

  /// It must be on screen.
  QString source_line() const {
    const auto& text = find<QPlainTextEdit>("Source text");
    EXPECT_TRUE(
        wait_until([&text] { return text.viewport()->rect().contains(text.cursorRect().center()); }, 2000));
    return text.textCursor().block().text();
  }

 private:
  int pictures_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Themes, Tasks, testing::Bool(),
                         [](const auto& dark) { return dark.param ? "dark" : "light"; });

TEST_P(Tasks, FindWhyAStepIsSlowAndOpenThatLine) {
  start_with("loader");
  click_tab("Steps");
  EXPECT_THAT(find<QTextBrowser>("Verdict").toPlainText(), Says("the DataLoader builds the batch"));
  click_link("Verdict", "Open loader.py:14");
  EXPECT_EQ(window->capture_page().current_panel().objectName(), "Source");
  EXPECT_THAT(source_line(), Says("np.median"));
}

TEST_P(Tasks, FindWhatMakesEveryTenthStepSlow) {
  start_with("timm_train");
  ASSERT_EQ(window->capture_page().current_panel().objectName(), "Steps");
  auto& chart = dynamic_cast<ChartView&>(find("Steps chart"));
  QTest::mouseClick(chart.findChild<QWidget*>(), Qt::LeftButton, {}, {qRound(chart.pixel_of(30)), 80});
  ASSERT_EQ(dynamic_cast<Panel&>(find("Details")).hint(), "");
  look();
  EXPECT_THAT(find<QTextBrowser>("Details text").toPlainText(),
              testing::AllOf(Says("Step 30 takes"), Says("torch.save")));
  click_link("Details text", "Open timm_train.py:16");
  EXPECT_THAT(source_line(), Says("torch.save"));
}

TEST_P(Tasks, GetTheKernelsOfARangeAsCsv) {
  start_with("timm_train");
  drag(*timeline().viewport(), {200, 10}, {260, 10});
  look();
  ASSERT_EQ(window->capture_page().current_panel().objectName(), "Range");
  click_tab("Kernels");
  export_as("Table as CSV");

  const Trace& trace = *session().timeline()->trace;
  const Interval range = session().range().value_or(Interval{});
  long expected = 0;
  for (OperationId id = 0; id < trace.operations.size(); ++id)
    expected +=
        is_kernel_time(trace.work_of(id).kind) && !trace.operations[id].interval().clipped(range).empty();
  const QStringList lines = qt(contents_of(scratch / "timm_train-table.csv")).trimmed().split('\n');
  const qsizetype column = lines.front().split(',').indexOf("Count");
  ASSERT_GE(column, 0) << lines.front().toStdString();
  long launches = 0;
  for (const QString& line : lines.mid(1)) launches += line.split(',').at(column).toLong();
  EXPECT_GT(expected, 100);
  EXPECT_EQ(launches, expected);
}

TEST_P(Tasks, SeeWhichRankIsLate) {
  start_with("ranks");
  EXPECT_THAT(find<QTextBrowser>("Why the GPU waits").toPlainText(), Says("waiting for rank 1"));
  EXPECT_THAT(label("Headline"), Says("The others wait for rank 1."));
  const TimelineScene scene = timeline().scene();
  std::vector<std::string> late;
  for (const PlacedRow& row : scene.layout->placed()) {
    if (row.row->title.ends_with("(late)") && row.top >= scene.scroll) late.push_back(row.row->title);
  }
  EXPECT_THAT(late, testing::ElementsAre("Rank 1 steps (late)", "Rank 1 idle (late)"));
  click_link("Why the GPU waits", "Open ranks.py:24");
  EXPECT_THAT(source_line(), Says("tokenise"));
}

TEST_P(Tasks, SeeWhatChangedBetweenTwoRuns) {
  start_with("planted_host");
  on_dialog([](QWidget& dialog) {
    // Not `selectFile`, which does nothing once the field has the focus.
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(case_capture("planted_none"));
    accept(dialog);
  });
  click("Compare");
  wait_until_idle();
  look();
  EXPECT_THAT(label("Totals"), testing::AllOf(Says("2.868 ms"), Says("12.73 ms")));
  choose("What to compare", 1);
  EXPECT_THAT(QString(window->capture_page().current_panel().table()->csv()).section('\n', 1, 1),
              Says("planted.py:90"));
  choose("What to compare", 2);
  EXPECT_EQ(window->capture_page().figure("compare").title, "A median step of each");
  EXPECT_EQ(dynamic_cast<LanesChart&>(find("Aligned steps")).lanes().lanes.size(), 4U);
}

TEST_P(Tasks, ExportAChartForAPaper) {
  start_with("timm_train");
  click_tab("Flame");
  choose("Weight of the flame graph", 1);
  click_tab("Steps");
  export_as("Chart as PNG");
  const QImage image(path("timm_train-chart.png"));
  ASSERT_GT(image.width(), 2 * figure_width);
  EXPECT_EQ(image.pixelColor(1, 1), light_theme().surface) << "paper is white in either theme";
}

}  // namespace
}  // namespace truelap::views
