#include <QMessageBox>

#include "core/store/capture_file.h"
#include "tests/support/large_traces.h"
#include "tests/views/window_fixture.h"

namespace truelap::views {
namespace {

class LargeCaptureInWindow : public WindowTest {
 protected:
  /// A fifth of a millisecond, in which each kernel is drawn by itself.
  Interval view_at(OperationId id) const {
    return {trace->operations[id].start, trace->operations[id].start + 200us};
  }

  QImage settled_picture() const {
    timeline().viewport()->repaint();
    EXPECT_TRUE(wait_until([this] { return !timeline().is_filling_in(); }));
    return timeline().viewport()->grab().toImage();
  }

  std::shared_ptr<const Trace> trace = bursty_run(store::least_paged_rows);
};

TEST_F(LargeCaptureInWindow, DetailFillsInUntilItLooksAsItDoesFromMemory) {
  open({{trace}});
  ASSERT_TRUE(session().timeline()->trace->operations.is_paged());
  EXPECT_EQ(session().stopwatch()->place, "bench.cu:10-15");
  session().show_capture(gui::read_capture(path("saved.truelap")));
  timeline().set_view(view_at(700'000));
  const QImage fine = settled_picture();
  EXPECT_FALSE(index::LackingDetail(*session().timeline(), view_at(100'000)).empty());
  EXPECT_TRUE(index::LackingDetail(*session().timeline(), view_at(700'000)).empty());

  session().show_capture(
      std::make_shared<const OpenCapture>(OpenCapture{{}, {{trace}}, {index::index_timeline(trace)}}));
  timeline().set_view(view_at(700'000));
  EXPECT_TRUE(settled_picture() == fine);
}

TEST_F(WindowTest, TheSampledStacksOfALongRunFillInRoundTheView) {
  const auto trace = sampled_run(store::least_paged_rows);
  open({{trace}});
  const Time from = trace->samples[700'000].time;
  timeline().set_view({from, from + 100ms});
  timeline().viewport()->repaint();
  ASSERT_TRUE(wait_until([this] { return !timeline().is_filling_in(); }));
  const index::Track& inner =
      timeline().scene().layout->find(index::RowKind::samples, 0)->row->stack->tracks().back();
  for (std::uint32_t row = 700'000; row < 700'100; ++row) {
    const index::Item bar = inner.nearest(trace->samples[row].time + 1us, 0ns).value();
    ASSERT_EQ(session().run_views()->lanes.source(bar.mark, bar.id).site, trace->samples[row].site);
  }
}

TEST_F(LargeCaptureInWindow, AFileThatIsCutShortUnderItIsClosedWithAMessage) {
  open({{early_stop_program()}});
  session().show_capture(gui::read_capture(save({{trace}})));
  std::filesystem::resize_file(scratch / "saved.truelap", 100'000);
  timeline().set_view(view_at(700'000));
  settled_picture();
  EXPECT_EQ(window->findChild<QMessageBox*>(), nullptr);

  QMetaObject::invokeMethod(
      window.get(), [this] { session().select_item(index::operation_item(*trace, 700'000)); },
      Qt::QueuedConnection);
  ASSERT_TRUE(wait_until([this] { return window->findChild<QMessageBox*>() != nullptr; }));
  EXPECT_THAT(window->findChild<QMessageBox*>()->text(), Says("open it again"));
  EXPECT_EQ(session().capture(), nullptr);
}

}  // namespace
}  // namespace truelap::views
