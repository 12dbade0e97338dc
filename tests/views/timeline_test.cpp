#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

#include <QLineEdit>
#include <QTextBrowser>

#include "core/wording/findings.h"
#include "tests/support/synthetic_program.h"
#include "tests/views/window_fixture.h"
#include "views/timeline/item_text.h"

namespace truelap::views {
namespace {

class TimelineWindow : public WindowTest {
 protected:
  TimelineWindow() { open({{early_stop_program()}}); }

  Reading reading() const { return session().analysis()->readings[session().reading()]; }
  QPoint middle_of(const index::Item& item) const {
    return timeline().scene().box_of(item).value_or(QRectF()).center().toPoint();
  }
  index::Item own_kernel() const {
    return index::operation_item(*session().timeline()->trace, timeline().scene().detail->operations.at(0));
  }
  QColor colour_at(QPoint point) const { return timeline().viewport()->grab().toImage().pixelColor(point); }
};

TEST_F(TimelineWindow, OpensOnTheWorstStopwatchWithItsFixInView) {
  EXPECT_EQ(session().stopwatch()->place, "bench.cu:10-12");
  EXPECT_EQ(session().reading(), session().stopwatch()->typical);
  EXPECT_EQ(index::hull(timeline().view(), index::reach_of(reading())), timeline().view());
  EXPECT_LT(timeline().view().length(), 2 * index::reach_of(reading()).length());
  const QString verdict = find<QTextBrowser>("Verdict").toPlainText();
  EXPECT_THAT(verdict, Says("stopped-early"));
  EXPECT_THAT(verdict, Says(qt(wording::tell(*session().analysis(), *session().stopwatch(),
                                             session().stopwatch()->findings.at(0))
                                   .fix)));
  EXPECT_EQ(colour_at(middle_of(own_kernel())), theme()(tone::kernel));
  EXPECT_LE(window->minimumSizeHint().width(), 1366);
  EXPECT_LE(window->minimumSizeHint().height(), 700);
}

TEST_F(TimelineWindow, KeysZoomPanFitStepAndGoBack) {
  const Interval opened = timeline().view();
  press("W");
  EXPECT_LT(timeline().view().length(), opened.length());
  const Interval closer = timeline().view();
  press("D");
  EXPECT_GT(timeline().view().start, closer.start);
  press("Shift+F");
  EXPECT_GE(timeline().view().length(), session().timeline()->extent.length());
  press("F");
  EXPECT_EQ(timeline().view(), opened);

  const std::size_t place = session().place();
  press(".");
  EXPECT_EQ(session().place(), place + 1);
  const Interval stepped = timeline().view();
  EXPECT_GT(stepped.start, opened.start);
  press("Alt+Left");
  EXPECT_EQ(timeline().view(), opened);
  press("Alt+Right");
  EXPECT_EQ(timeline().view(), stepped);
}

TEST_F(TimelineWindow, TheWheelZoomsAtThePointerAndADragPansOrMeasures) {
  QWidget& rows = *timeline().viewport();
  const QPoint point(600, 100);
  const TimelineScene before = timeline().scene();
  QWheelEvent wheel(point, rows.mapToGlobal(point), {}, {0, 240}, {}, Qt::ControlModifier, Qt::NoScrollPhase,
                    false);
  QApplication::sendEvent(&rows, &wheel);
  EXPECT_LT(timeline().view().length(), before.view.length() * 2 / 3);
  const Time anchor = before.time_of(point.x());
  EXPECT_NEAR(timeline().scene().x_of(anchor), point.x(), 0.01);

  drag(rows, point, point + QPoint(100, 0));
  EXPECT_NEAR(timeline().scene().x_of(anchor), point.x() + 100, 0.01);
  drag(rows, point, point - QPoint(200, 0), Qt::ShiftModifier);
  const TimelineScene after = timeline().scene();
  EXPECT_EQ(after.measured, (Interval{after.time_of(400), after.time_of(600)}));
}

TEST_F(TimelineWindow, AClickSelectsAKernelOrAReading) {
  const index::Item kernel = own_kernel();
  QTest::mouseClick(timeline().viewport(), Qt::LeftButton, {}, middle_of(kernel));
  EXPECT_EQ(timeline().scene().linked_operation, kernel.id);
  EXPECT_THAT(tooltip_at(timeline().scene(), middle_of(kernel)),
              Says(qt(format_exact(kernel.interval.length()))));

  const std::vector<Stopwatch>& all = session().analysis()->stopwatches;
  const ReadingId other = std::ranges::find(all, StopwatchKind::event, &Stopwatch::kind)->readings[7];
  press("Shift+F");
  QTest::mouseClick(timeline().viewport(), Qt::LeftButton, {},
                    middle_of(index::reading_item(*session().analysis(), other)));
  EXPECT_EQ(session().reading(), other);
  EXPECT_EQ(label("Selected reading"), "Reading 8 of 40");
}

TEST_F(TimelineWindow, RowsPinAndCollapseFromTheKeyboard) {
  const RowLayout& layout = *timeline().scene().layout;
  const std::size_t rows = layout.placed().size();
  for (std::size_t row = 0; row < rows; ++row) press("Down");
  press("Space");
  EXPECT_EQ(layout.placed().front().row->kind, index::RowKind::stream);
  EXPECT_TRUE(layout.placed().front().pinned);
  while (timeline().scene().focus->row->kind != index::RowKind::group) press("Down");
  press("Space");
  EXPECT_EQ(layout.find(index::RowKind::calls, 0)->row->title, "Main thread");
  EXPECT_EQ(colour_at(middle_of(own_kernel())), theme()(tone::kernel));
}

TEST_F(TimelineWindow, SearchCountsAndFindsByName) {
  press("Ctrl+F");
  QTest::keyClicks(QApplication::focusWidget(), "RELU");
  EXPECT_EQ(label("Matches"), "40 matches");
  press("Return");
  const TimelineScene scene = timeline().scene();
  ASSERT_EQ(scene.outlined.size(), 1U);
  EXPECT_EQ(label_of(scene, scene.outlined[0].mark, scene.outlined[0].id), "relu");
  EXPECT_TRUE(scene.shows(scene.outlined[0].interval));
  press("Esc");
  EXPECT_EQ(timeline().scene().search, nullptr);
}

TEST_F(TimelineWindow, EvidenceIsBroughtIntoView) {
  const Evidence evidence = session().stopwatch()->findings.at(0).evidence;
  press("Shift+F");
  press("E");
  const TimelineScene scene = timeline().scene();
  EXPECT_EQ(scene.reading, evidence.reading);
  EXPECT_EQ(scene.evidence, evidence.interval);
  EXPECT_TRUE(scene.evidence || !scene.outlined.empty());
  EXPECT_LT(scene.view.length(), 10ms);
}

TEST_F(TimelineWindow, DrawsOneNanosecondAnHourIn) {
  SyntheticProgram program;
  program.launch(1ms);
  program.sleep(1h);
  program.launch(1ns);
  open({{std::move(program).finish()}});
  const index::Item kernel = index::operation_item(*session().timeline()->trace, 1);
  timeline().set_view({kernel.interval.start - 3ns, kernel.interval.start + 7ns});
  const QImage image = timeline().viewport()->grab().toImage();
  const int y = static_cast<int>(timeline().scene().box_of(kernel).value_or(QRectF()).top()) + 1;
  std::vector<int> filled;
  for (int x = 0; x < image.width(); ++x) {
    if (image.pixelColor(x, y) == theme()(tone::kernel)) filled.push_back(x - TimelineScene::titles_width);
  }
  ASSERT_FALSE(filled.empty());
  const double nanosecond = timeline().scene().plot_width() / 10.0;
  EXPECT_NEAR(filled.front(), 3 * nanosecond, 1);
  EXPECT_NEAR(filled.back() + 2, 4 * nanosecond, 1);
}

}  // namespace
}  // namespace truelap::views
