// Ranges, details, the item menu, and the views that follow them.

#include <QtTest/qtestmouse.h>

#include <QClipboard>
#include <QMenu>
#include <QTextBrowser>

#include <QLineEdit>
#include "tests/support/synthetic_program.h"
#include "tests/views/window_fixture.h"
#include "views/charts/bar_chart.h"
#include "views/charts/chart_view.h"
#include "views/common/data_table.h"

namespace truelap::views {
namespace {

using testing::AllOf;

class Selection : public WindowTest {
 protected:
  void open_case(const char* name) {
    window->open(case_capture(name));
    wait_until_idle();
  }
  const Trace& trace() const { return *session().timeline()->trace; }
  QString details() const {
    EXPECT_EQ(dynamic_cast<Panel&>(find("Details")).hint(), "");
    return find<QTextBrowser>("Details text").toPlainText();
  }
  OperationId last_of(WorkKind kind) const {
    auto id = static_cast<OperationId>(trace().operations.size() - 1);
    while (trace().work_of(id).kind != kind) --id;
    return id;
  }
  void pick_from_menu(const QString& entry) const {
    const QPoint point = timeline()
                             .scene()
                             .box_of(session().item().value_or(index::Item{}))
                             .value_or(QRectF())
                             .center()
                             .toPoint();
    QTest::mouseClick(timeline().viewport(), Qt::RightButton, {}, point);
    QMenu* menu = window->findChildren<QMenu*>("Item menu").back();
    const QList<QAction*> actions = menu->actions();
    const auto found =
        std::ranges::find_if(actions, [&](QAction* one) { return one->text().startsWith(entry); });
    ASSERT_NE(found, actions.end()) << entry.toStdString();
    click_entry(*menu, *found);
  }
};

TEST_F(Selection, ARangesLedgerAddsUpToIt) {
  open({{early_stop_program()}});
  const Interval range{trace().operations[3].start + 1ms, trace().operations[8].start + 500us};
  session().select_range(range);
  show_panel("Range");
  Duration all{};
  const document::Bar& bar = dynamic_cast<BarChart&>(find("Range ledger")).bars().at(0);
  for (const document::BarPiece& piece : bar.pieces) all += piece.size;
  EXPECT_EQ(all, range.length());
  EXPECT_THAT(find<QTextBrowser>("About the range").toPlainText(), Says("in 6 kernels"));
}

TEST_F(Selection, EscapeClearsEverything) {
  open({{early_stop_program()}});
  session().select_range(timeline().view());
  session().select_item(index::operation_item(trace(), 0));
  press("Esc");
  const TimelineScene scene = timeline().scene();
  EXPECT_EQ(scene.reading, no_id);
  EXPECT_FALSE(scene.measured);
  EXPECT_TRUE(scene.outlined.empty());
}

TEST_F(Selection, AKernelShowsItsDetailsAndLeadsToItsLaunchAndSource) {
  open_case("loader");
  const OperationId kernel = last_of(WorkKind::kernel);
  session().show_item(index::operation_item(trace(), kernel));
  EXPECT_THAT(details(), AllOf(Says("Grid"), Says("Registers"), Says("ccupancy"), Says("loader.py:")));
  pick_from_menu("Copy the name");
  EXPECT_EQ(QApplication::clipboard()->text(), qt(session().timeline()->names[trace().work_of(kernel).name]));
  pick_from_menu("Go to its launch");
  EXPECT_EQ(session().item().value_or(index::Item{}).id, trace().operations[kernel].call);
  pick_from_menu("Go to its work");
  EXPECT_EQ(session().item().value_or(index::Item{}).id, kernel);
  pick_from_menu("Go to loader.py");
  EXPECT_EQ(window->capture_page().current_panel().objectName(), "Source");
}

TEST_F(Selection, ARowOfEachTableLeadsToTheTimeline) {
  open_case("hidden_sync");
  for (const char* name : {"Kernels", "Copies", "Calls", "Waits", "Gaps"}) {
    session().select_item({});
    const DataTable* table = show_panel(name).table();
    ASSERT_NE(table, nullptr) << name;
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                      table->visualRect(table->model()->index(0, 1)).center());
    ASSERT_TRUE(session().item()) << name;
    EXPECT_TRUE(timeline().scene().shows(session().item().value_or(index::Item{}).interval)) << name;
    EXPECT_NE(details(), "") << name;
  }
}

TEST_F(Selection, GapsAndTheFlameGraphGiveOneCause) {
  open_case("timm_train");
  std::map<blame::Cause, Duration> of_gaps, of_stacks;
  for (const blame::IdleGap& gap : session().run_views()->activity.gaps) of_gaps[gap.cause] += gap.idle;
  for (const auto& [key, idle] : session().run_views()->activity.idle)
    of_stacks[std::get<blame::Cause>(key)] += idle;
  for (const auto& [cause, idle] : of_gaps) EXPECT_LE(idle, of_stacks[cause]) << name_of(cause);
  EXPECT_GT(of_gaps[blame::Cause::host], of_stacks[blame::Cause::host] * 9 / 10);
}

TEST_F(Selection, EscapeEmptiesAFilterBeforeItClearsTheRange) {
  open({{early_stop_program()}});
  session().select_range(timeline().view());
  show_panel("Kernels");
  auto& filter = find<QLineEdit>("Filter kernels");
  filter.setFocus();
  filter.setText("gemm");
  press("Esc");
  EXPECT_EQ(filter.text(), "");
  EXPECT_TRUE(session().range());
}

TEST_F(Selection, ProveItIsOfferedOnlyWhereAnExperimentCanBeMade) {
  open_case("planted_host");
  EXPECT_THAT(find<QTextBrowser>("Verdict").toPlainText(),
              AllOf(Says("gpu-idle"), testing::Not(Says("Prove it"))));
}

TEST_F(Selection, OutputShowsWhatAFigureShouldHaveBeen) {
  open_case("tokens");
  show_panel("Output");
  EXPECT_THAT(find<QTextBrowser>("Program output").toPlainText(), Says("[should be 132,"));
}

TEST_F(Selection, APyTorchTraceHasEachRangeOnceAndNoNegativeThread) {
  window->open(TRUELAP_SOURCE "/tests/cases/captures/with_stack.json.gz");
  wait_until_idle();
  for (const PlacedRow& row : timeline().scene().layout->placed())
    EXPECT_THAT(row.row->title, testing::Not(testing::ContainsRegex(" -[0-9]|2980.*2980")));

  SyntheticProgram program;
  program.draft().info.kind = RunKind::imported;
  for (int round = 0; round < 3; ++round) {
    const Time start = program.now();
    program.launch(1ms);
    program.sync();
    program.draft().ranges.push_back(
        {.start = start, .end = program.now(), .name = program.builder().name("step")});
  }
  open({{std::move(program).finish()}});
  ASSERT_EQ(session().analysis()->readings.size(), 3U);
  EXPECT_NE(timeline().scene().layout->find(index::RowKind::range_readings, 0), nullptr);
  EXPECT_EQ(timeline().scene().layout->find(index::RowKind::ranges, 0), nullptr);
}

TEST_F(Selection, EmptyRowsHideAndChartsZoom) {
  open_case("timm_train");
  const std::size_t rows = timeline().scene().layout->placed().size();
  find<QAction>("Hide rows that are empty here").trigger();
  session().show_item(index::operation_item(trace(), last_of(WorkKind::kernel)));
  EXPECT_LT(timeline().scene().layout->placed().size(), rows);

  show_panel("Steps");
  auto& chart = dynamic_cast<ChartView&>(find("Steps chart"));
  const double before = chart.pixel_of(21) - chart.pixel_of(20);
  chart.zoom(0.5, 20);
  EXPECT_NEAR(chart.pixel_of(21) - chart.pixel_of(20), 2 * before, 0.2 * before);
}

TEST_F(Selection, EveryViewOfEveryCaseIsFilled) {
  for (const QFileInfo& file : QFileInfo(case_capture("any")).dir().entryInfoList(QDir::Files)) {
    window->open(file.filePath());
    wait_until_idle();
    ASSERT_EQ(session().capture()->path, file.absoluteFilePath());
    for (const char* name : {"Steps", "Flame", "Gaps", "Calls", "Source"})
      EXPECT_THAT(show_panel(name).hint(), testing::AnyOf("", Says(" has no ")))
          << file.fileName().toStdString();
  }
}

}  // namespace
}  // namespace truelap::views
