#include "views/timeline/timeline_view.h"

#include <QScrollBar>

#include <sys/resource.h>
#include <unistd.h>
#include "core/model/error.h"
#include "core/wording/stopwatches.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"

namespace truelap::views {
namespace {

// A reading's detail costs time in proportion to the operations that it spans. A small reading is worked out
// once; a large one a screenful at a time, and not at all when that would hold up the frame.
constexpr std::size_t most_operations_once = 100'000;
constexpr std::size_t most_operations_in_view = 10'000;

constexpr double reveal_margin = 0.12;
constexpr int highest_figure = 4000;

/// The threads that this one starts do so too.
void give_way_to_frames() {
  constexpr int niceness = 10;
  setpriority(PRIO_PROCESS, gettid(), niceness);
}

}  // namespace

TimelineView::TimelineView(Session& session) : session_(session) {
  named(this, "Timeline");
  setAccessibleDescription(
      "W and S zoom, A and D pan, the arrow keys choose a row and Space collapses or pins it.");
  setFrameShape(NoFrame);
  setFocusPolicy(Qt::StrongFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumHeight(120);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  verticalScrollBar()->setSingleStep(20);
  connect(&session, &Session::contents_changed, this, &TimelineView::load_contents);
  connect(&session, &Session::selection_changed, this, &TimelineView::load_selection);
  connect(&session, &Session::reveal_requested, this, &TimelineView::reveal);
  connect(&session, &Session::item_changed, this, &TimelineView::load_item);
  connect(&session, &Session::range_changed, viewport(), qOverload<>(&QWidget::update));
  connect(&session, &Session::item_requested, this,
          [this] { bring_into_view(session_.item().value_or(index::Item{})); });
  connect(&session, &Session::range_requested, this, &TimelineView::fit_selection);
  connect(this, &TimelineView::view_changed, this, [this] {
    if (hides_empty_rows_) lay_out();
  });
  connect(&session, &Session::kernel_requested, this, [this](WorkId work) {
    search_.emplace(*timeline_, work);
    next_match(false);
  });
}

void TimelineView::load_contents() {
  const bool same_run = std::exchange(timeline_, session_.timeline()) == session_.timeline();
  layout_.set_rows(timeline_ ? index::rows_of(*timeline_, session_.reading_lanes(),
                                              session_.verdicts() ? &session_.run_views()->lanes : nullptr)
                             : std::vector<index::TimelineRow>{});
  painter_.forget_labels();
  focus_row_ = -1;
  drag_.reset();
  lay_out();
  const bool was_used = user_moved_ || session_.item() || session_.range();
  skip_reveal_ = same_run && was_used && session_.reading() != no_id;
  if (!same_run) {
    search_.reset();
    fit_all();
    history_ = {};
  }
  // With no reading to show, a few steps say more than the whole run does.
  if (const RunViews* run = session_.run_views();
      run != nullptr && session_.reading() == no_id && !(same_run && was_used) &&
      !run->profile.processes.empty() && run->profile.least_busy().steps > 0) {
    const std::vector<steps::Step>& all = run->profile.least_busy().each_step;
    set_view(index::padded(
        {all[all.size() / 2].interval.start, all[std::min(all.size() - 1, all.size() / 2 + 1)].interval.end},
        reveal_margin));
  }
  user_moved_ = false;
}

void TimelineView::load_selection() {
  detail_covers_ = {};
  chosen_.reset();
  if (!session_.chosen().empty()) chosen_ = session_.reading_lanes()->lane_of(session_.chosen());
  viewport()->update();
}

void TimelineView::lay_out() {
  const int room = viewport()->height() - TimelineScene::rows_top;
  layout_.keep_to(hides_empty_rows_ ? std::optional(view_) : std::nullopt);
  layout_.set_room(room);
  focus_row_ = std::min(focus_row_, static_cast<int>(layout_.placed().size()) - 1);
  verticalScrollBar()->setRange(0, std::max(0, layout_.height() - room));
  verticalScrollBar()->setPageStep(room);
  viewport()->update();
}

const ReadingDetail* TimelineView::detail_in_view() {
  if (session_.reading() == no_id || !session_.marks_reading()) return nullptr;
  if (!detail_covers_.empty() && index::hull(detail_covers_, view_) == detail_covers_) return &detail_;
  const Trace& trace = *timeline_->trace;
  const Interval reach = index::reach_of(session_.analysis()->readings[session_.reading()]);
  if (!index::has_more_operations(trace, reach, most_operations_once)) {
    detail_covers_ = {earliest_time, latest_time};
  } else if (!index::has_more_operations(trace, view_.clipped(reach), most_operations_in_view)) {
    detail_covers_ = view_;
  } else {
    return nullptr;
  }
  detail_ = detail_of(*session_.analysis(), session_.reading(), detail_covers_);
  return &detail_;
}

TimelineScene TimelineView::scene() {
  TimelineScene scene{.timeline = timeline_,
                      .analysis = session_.analysis(),
                      .run = session_.run_views(),
                      .layout = &layout_,
                      .size = viewport()->size(),
                      .view = view_,
                      .scroll = verticalScrollBar()->value(),
                      .reading = session_.marks_reading() ? session_.reading() : no_id,
                      .detail = detail_in_view(),
                      .chosen = chosen_lane(),
                      .search = search_ ? &*search_ : nullptr,
                      .linked_operation = linked_operation_,
                      .evidence = session_.evidence().interval,
                      .measured = dragged_ ? dragged_ : session_.range(),
                      .colours_by_kernel = colours_by_kernel_};
  if (const std::optional<index::Item>& item = session_.item()) scene.outlined.push_back(*item);
  const Evidence& evidence = session_.evidence();
  if (evidence.call != no_id) scene.outlined.push_back(index::call_item(*timeline_->trace, evidence.call));
  if (evidence.operation != no_id)
    scene.outlined.push_back(index::operation_item(*timeline_->trace, evidence.operation));
  if (focus_row_ >= 0 && hasFocus()) scene.focus = &layout_.placed()[focus_row_];
  return scene;
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  if (has_rows()) {
    // What is lacking is asked first: what came while painting would be missing from this frame, and not
    // lacking.
    fill_in(index::LackingDetail(*timeline_, view_));
    fill_in_samples();
    painter_.paint(painter, scene(), theme());
    return;
  }
  painter.fillRect(viewport()->rect(), theme().surface);
  draw_text(painter, viewport()->rect(), "This run has no timeline.", theme().muted, Qt::AlignHCenter);
}

void TimelineView::fill_in(index::LackingDetail lacking) {
  if (filling_.valid() || lacking.empty()) return;
  filling_ = std::async(std::launch::async, [this, lacking = std::move(lacking)] {
    give_way_to_frames();
    lacking.load();
    QMetaObject::invokeMethod(
        this,
        [this] {
          filling_ = {};
          viewport()->update();
        },
        Qt::QueuedConnection);
  });
}

void TimelineView::fill_in_samples() {
  const RunViews* run = session_.run_views();
  if (run == nullptr || filling_samples_.valid()) return;
  const std::optional<Interval> exact = run->lanes.sample_outline().lacking(
      layout_.samples() ? *layout_.samples() : run->lanes.samples(), view_);
  if (!exact) return;
  filling_samples_ = std::async(std::launch::async, [this, run, exact, verdicts = session_.verdicts()] {
    give_way_to_frames();
    std::shared_ptr<const index::SampleLanes> lanes;
    try {
      lanes = run->lanes.sample_outline().lanes(*exact);
    } catch (const Error&) {  // The file has been written over, which a click will report.
    }
    QMetaObject::invokeMethod(
        this,
        [this, run, verdicts, lanes] {
          filling_samples_ = {};
          if (!lanes) return;
          if (run == session_.run_views()) layout_.show_samples(lanes);
          lay_out();
          fill_in_samples();  // The view may have moved on.
        },
        Qt::QueuedConnection);
  });
}

std::optional<Figure> TimelineView::figure() {
  if (!has_rows()) return {};
  TimelineScene shown = scene();
  // A picture cannot be scrolled, so it has only the rows with something in view.
  const std::shared_ptr<const RowLayout> rows = layout_.kept_to(view_);
  shown.layout = rows.get();
  shown.size = {figure_width, TimelineScene::rows_top + std::min(rows->height() + 4, highest_figure)};
  shown.scroll = 0;
  shown.focus = nullptr;
  // The title names the stopwatch only if the picture shows its reading.
  if (shown.reading != no_id && !shown.shows(index::reach_of(shown.analysis->readings[shown.reading])))
    shown.reading = no_id;
  if (shown.reading == no_id) shown.detail = nullptr;
  const Stopwatch* stopwatch = shown.reading == no_id ? nullptr : session_.stopwatch();
  const QString title =
      stopwatch == nullptr
          ? "Timeline"
          : formatted("Timeline of {} ({}): {}", printable(wording::place_in_words(*stopwatch)),
                      printable(stopwatch->timer), name_of(stopwatch->verdict));
  return Figure{title, session_.caption(), legend_of(shown), shown.size,
                [shown, rows](QPaintDevice& device, QSize size, const Figure::Frame& frame) {
                  TimelineScene sized = shown;
                  sized.size = size;
                  index::LackingDetail(*shown.timeline, shown.view).load();
                  QPainter painter(&device);
                  frame(painter);
                  TimelinePainter().paint(painter, sized, light_theme());
                }};
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
  lay_out();
}

void TimelineView::scrollContentsBy(int /*across*/, int /*down*/) {
  viewport()->update();
}

void TimelineView::set_view(Interval view, ViewHistory::Move move) {
  if (timeline_ == nullptr) return;
  view = index::confined(index::padded(view, 0), index::padded(timeline_->extent, reveal_margin));
  if (view == view_) return;
  history_.leave(std::exchange(view_, view), move);
  user_moved_ = user_moved_ || session_.verdicts() == nullptr;
  viewport()->update();
  Q_EMIT view_changed();
}

void TimelineView::go_through_history(bool forwards) {
  view_ = history_.go(view_, forwards);
  viewport()->update();
  Q_EMIT view_changed();
}

void TimelineView::zoom(double factor) {
  const QPoint pointer = viewport()->mapFromGlobal(QCursor::pos());
  const bool over_rows = viewport()->underMouse() && pointer.x() >= TimelineScene::titles_width;
  const Time anchor = over_rows ? scene().time_of(pointer.x()) : view_.start + view_.length() / 2;
  set_view(index::zoomed(view_, anchor, factor), ViewHistory::Move::gesture);
}

void TimelineView::pan(double share) {
  const Duration shift = index::Viewport{view_, 1}.duration_of(share);
  set_view({view_.start + shift, view_.end + shift}, ViewHistory::Move::gesture);
}

void TimelineView::fit_all() {
  if (timeline_ != nullptr) set_view(index::padded(timeline_->extent, 0.01));
}

void TimelineView::fit_selection() {
  if (const std::optional<Interval>& range = session_.range()) {
    set_view(index::padded(*range, 0.02));
  } else if (const std::optional<index::Item>& item = session_.item()) {
    set_view(index::padded(item->interval, reveal_margin));
  } else if (session_.reading() != no_id) {
    reveal(reach_with_partner(*session_.analysis(), session_.reading()));
  } else {
    fit_all();
  }
}

void TimelineView::reveal(Interval interval) {
  if (std::exchange(skip_reveal_, false)) return;
  set_view(index::padded(interval, reveal_margin));
  const TimelineScene shown = scene();
  if (shown.detail != nullptr && !shown.detail->operations.empty()) {
    scroll_to(shown.row_of(index::operation_item(*timeline_->trace, shown.detail->operations.front())));
  }
  scroll_to(shown.row_of(index::reading_item(*shown.analysis, session_.reading())));
}

void TimelineView::scroll_to(const PlacedRow* row) {
  if (row == nullptr || row->pinned) return;
  const int to_show_top = row->top - layout_.pinned_height();
  const int to_show_bottom = row->top + row->height - (viewport()->height() - TimelineScene::rows_top);
  verticalScrollBar()->setValue(
      std::min(to_show_top, std::max(verticalScrollBar()->value(), to_show_bottom)));
}

void TimelineView::select(const std::optional<index::Item>& item) {
  if (item && index::is_reading(item->mark)) {
    session_.select_reading(item->id, Session::Reveal::no);
  } else {
    session_.select_item(item);
  }
}

void TimelineView::load_item() {
  linked_operation_ = no_id;
  viewport()->update();
  const std::optional<index::Item>& item = session_.item();
  if (!item) return;
  const Trace& trace = *timeline_->trace;
  if (index::is_call(item->mark)) linked_operation_ = index::operation_of_call(trace, item->id);
  if (index::is_operation(item->mark) && trace.operations[item->id].call != no_id)
    linked_operation_ = item->id;
}

void TimelineView::bring_into_view(const index::Item& item) {
  const bool easy_to_see =
      index::hull(view_, item.interval) == view_ && item.interval.length() * 50 > view_.length();
  const bool is_step = item.mark == index::Mark::step || item.mark == index::Mark::slow_step;
  if (!easy_to_see) set_view(index::padded(item.interval, is_step ? 0.3 : 1.5));
  scroll_to(scene().row_of(item));
}

void TimelineView::clear_marks() {
  search_.reset();
  session_.clear_selection();
}

void TimelineView::set_hides_empty_rows(bool hides) {
  hides_empty_rows_ = hides;
  lay_out();
}

void TimelineView::set_colours_by_kernel(bool colours) {
  colours_by_kernel_ = colours;
  viewport()->update();
}

std::uint64_t TimelineView::search(const QString& text) {
  search_.reset();
  if (timeline_ != nullptr && !text.isEmpty()) search_.emplace(*timeline_, text.toStdString());
  viewport()->update();
  return search_ ? search_->count() : 0;
}

void TimelineView::next_match(bool backwards) {
  if (!search_) return;
  const index::Item from = session_.item().value_or(index::Item{.interval = {view_.start, view_.start}});
  if (const auto found = search_->next(
          index::is_activity(from.mark) ? index::Item{.interval = from.interval} : from, backwards))
    session_.show_item(found);
}

}  // namespace truelap::views
