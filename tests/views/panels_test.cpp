#include <QtTest/qtestkeyboard.h>

#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextBrowser>
#include <QTextDocumentFragment>

#include "tests/support/synthetic_program.h"
#include "tests/views/window_fixture.h"
#include "views/charts/bar_chart.h"
#include "views/charts/chart_view.h"
#include "views/common/data_table.h"
#include "views/timeline/item_text.h"

namespace truelap::views {
namespace {

using testing::ElementsAre;

class Panels : public WindowTest {
 protected:
  void select(const std::string& place) const {
    const std::vector<Stopwatch>& all = session().analysis()->stopwatches;
    const auto found = std::ranges::find(all, place, &Stopwatch::place);
    ASSERT_NE(found, all.end());
    session().select_stopwatch(found - all.begin());
  }
  ChartView& chart(const char* name) const { return dynamic_cast<ChartView&>(find(name)); }
  const std::vector<document::Bar>& bars(const char* name) const {
    return dynamic_cast<BarChart&>(find(name)).bars();
  }
  static void drag_over(ChartView& view, double from, double to) {
    drag(*view.findChild<QWidget*>(), QPoint(qRound(view.pixel_of(from)), 80),
         QPoint(qRound(view.pixel_of(to)), 80));
  }
};

TEST_F(Panels, TheLedgerSetsThreeTimingsOnOneScale) {
  open({{early_stop_program()}});
  EXPECT_TRUE(bars("Ledger bars").back().pieces.back().hatched);
  select("bench.cu:21-23");
  const std::vector<document::Bar>& shown = bars("Ledger bars");
  ASSERT_EQ(shown.size(), 3U);
  const Reading& reading = session().analysis()->readings[session().reading()];
  Duration length{};
  for (const document::BarPiece& piece : shown[1].pieces) length += piece.size;
  EXPECT_EQ(length + std::min(0ns, reading.ledger[Term::clock]), reading.value);
  EXPECT_EQ(shown[0].total, format_duration(reading.own.busy));
  EXPECT_THAT(qt(shown[2].remark), Says("launch"));
}

TEST_F(Panels, DraggingOverBinsSelectsTheirReadings) {
  open({{early_stop_program()}});
  select("bench.cu:21-23");
  show_panel("Histogram");
  ChartView& view = chart("Histogram chart");
  EXPECT_EQ(view.chart().series.size(), 3U);
  EXPECT_EQ(view.chart().rules.size(), 2U) << "one for each mode";
  drag_over(view, 2.6e6, 3.09e6);
  const std::vector<ReadingId>& all = session().stopwatch()->readings;
  EXPECT_EQ(session().chosen(), std::vector(all.begin() + 20, all.end()));
  EXPECT_TRUE(timeline().scene().shows(session().analysis()->readings[all[20]].window));
  press(",");
  EXPECT_EQ(session().reading(), all.back()) << "stepping stays among the selected";

  show_panel("Over time");
  drag_over(chart("Over time chart"), 5, 5);
  EXPECT_EQ(session().reading(), all[4]);
  EXPECT_TRUE(session().chosen().empty());
}

TEST_F(Panels, NamesStayTextAndTheKernelTableFiltersIntoCsv) {
  const std::string name = "=1+1<img src=x>%1";
  open({{early_stop_program(0ns, name)}});
  const QString tooltip =
      tooltip_of(timeline().scene(), index::operation_item(*session().timeline()->trace, 0));
  EXPECT_THAT(QTextDocumentFragment::fromHtml(tooltip).toPlainText(), Says(qt(name)));
  show_panel("Kernels");
  find<QLineEdit>("Filter kernels").setText("IMG");
  save_through_dialog("Ctrl+T", path("kernels.csv"));
  const QStringList lines = qt(contents_of(scratch / "kernels.csv")).trimmed().split('\n');
  ASSERT_EQ(lines.size(), 2);
  EXPECT_THAT(lines[0], Says("Launches,Sum (ns)"));
  EXPECT_THAT(lines[1], Says("'" + qt(name)));
  EXPECT_THAT(lines[1], Says(",40,100790140,"));
}

TEST_F(Panels, APrintedNumberLinksToItsReading) {
  open({{early_stop_program()}});
  show_panel("Output");
  auto& text = find<QTextBrowser>("Program output");
  EXPECT_THAT(text.toPlainText(), Says("<b>last</b>"));
  text.setFocus();
  press("Tab");
  press("Return");
  EXPECT_EQ(session().stopwatch()->place, "bench.cu:21-23");
  EXPECT_EQ(session().place(), 39U);
}

TEST_F(Panels, TheSourceViewSaysWhenTheFileIsMissingOrChanged) {
  auto trace = std::make_shared<Trace>(*early_stop_program());
  trace->sources = {{trace->frames.at(0).file, 30, 0x286E5B96}};
  const auto note_with = [&](const std::string& source) {
    if (!source.empty()) scratch.write("bench.cu", source);
    open({{trace}});
    show_panel("Source");
    return find("Source note").isVisible() ? label("Source note") : "";
  };
  EXPECT_THAT(note_with({}), Says("not on this machine"));
  EXPECT_THAT(note_with(std::string(29, '\n') + "x"), Says("has changed"));
  EXPECT_EQ(note_with(std::string(30, '\n')), "");
  EXPECT_THAT(find<QPlainTextEdit>("Source text").toPlainText().split('\n').at(11), Says("stopped-early"));
}

TEST_F(Panels, UnpairingByHandIsRememberedAndCanBeUndone) {
  open({{early_stop_program()}});
  find<QAction>("Unpair this stopwatch").trigger();
  wait_until_idle();
  open({{early_stop_program()}});
  EXPECT_THAT(session().analysis()->stopwatches,
              testing::Each(testing::Field(&Stopwatch::place, testing::Ne("bench.cu:10-12"))));
  on_dialog([this](QWidget& /*dialog*/) {
    click("Pair");
    click("Apply");
  });
  press("Ctrl+P");
  wait_until_idle();
  EXPECT_THAT(session().verdicts()->options.pair, ElementsAre(spans::SitePair{"bench.cu:10", "bench.cu:12"}));
  select("bench.cu:10-12");
}

TEST_F(Panels, RunsArePlottedPickedAndCompared) {
  Capture fast;
  Capture slow;
  for (int run = 0; run < 4; ++run) {
    fast.runs.push_back(early_stop_program(run * 1us));
    slow.runs.push_back(early_stop_program(1ms + run * 1us));
  }
  open(slow);
  select("bench.cu:21-23");
  show_panel("Runs");
  ChartView& strips = chart("Runs chart");
  EXPECT_THAT(qt(strips.chart().title), Says("bench.cu:21-23"));
  EXPECT_EQ(strips.chart().series.at(0).y.size(), 160U);
  drag_over(strips, 2, 2);
  EXPECT_EQ(session().run(), 2U);
  EXPECT_EQ(find<QComboBox>("Run").currentIndex(), 2);
  EXPECT_EQ(session().stopwatch()->place, "bench.cu:21-23");

  window->compare(save(fast, "fast.truelap"));
  wait_until_idle();
  const DataTable* table = window->capture_page().current_panel().table();
  ASSERT_NE(table, nullptr);
  EXPECT_THAT(QString(table->csv()), Says("slower,bench.cu:21-23"));
}

TEST_F(Panels, ASweepAndTheClockArePlotted) {
  Capture capture;
  for (const int size : {1, 2, 4}) {
    auto trace = std::make_shared<Trace>(*early_stop_program(size * 1ms));
    trace->info.sweep = SweepPoint{"N", std::to_string(size)};
    trace->conditions.push_back({.sm_mhz = 2000 / size});
    trace->conditions.push_back({.time = Time{1s}, .sm_mhz = 2000 / size});
    capture.runs.push_back(trace);
  }
  open(capture);
  EXPECT_EQ(window->capture_page().current_panel().objectName(), "Ledger") << "a wrong stopwatch comes first";
  EXPECT_THAT(QString(show_panel("Sweep").table()->csv()), Says(",linear,"));
  EXPECT_EQ(chart("Sweep chart").chart().x.label, "N");
  show_panel("SM clock");
  const std::vector<document::Series>& series = chart("SM clock chart").chart().series;
  ASSERT_EQ(series.size(), 3U);
  EXPECT_THAT(series[1].x, testing::Each(testing::DoubleNear(2000, 1e-6)));
  EXPECT_EQ(series[0].x.size(), 80U);
}

TEST_F(Panels, CyclesAreReconciledFromTypedNumbers) {
  open({{early_stop_program()}});
  show_panel("Cycles");
  for (const auto& [field, text] : {std::pair{"Elapsed cycles", "15,530,199"},
                                    {"SMs", "13"},
                                    {"Clock", "820MHz"},
                                    {"Duration", "2.1803ms"}}) {
    QTest::keyClicks(&find(field), text);
  }
  EXPECT_THAT(bars("Derived times"), testing::Contains(testing::Field(&document::Bar::total, "18.94 ms")));
  EXPECT_THAT(label("What the counters say"), Says("548 MHz"));
}

TEST_F(Panels, EveryViewCopesWithAnEmptyRun) {
  open({{SyntheticProgram().finish()}});
  for (Panel* panel : window->capture_page().panels()) {
    show_panel(panel->objectName());
    EXPECT_FALSE(panel->figure()) << panel->objectName().toStdString();
  }
  for (const char* keys : {"W", "F", ".", "E", "F3", "Ctrl+D"}) press(keys);
  EXPECT_THAT(find<QTextBrowser>("Verdict").toPlainText(), Says("No stopwatch"));
}

}  // namespace
}  // namespace truelap::views
