#include "views/pages/capture_page.h"

#include <QSettings>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>

#include <QScrollBar>
#include <QStackedLayout>
#include "core/model/error.h"
#include "core/wording/headline.h"
#include "core/wording/profile.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/pages/stopwatch_list.h"
#include "views/pages/verdict_view.h"
#include "views/panels/activity_panel.h"
#include "views/panels/panels.h"
#include "views/timeline/overview_strip.h"

namespace truelap::views {
namespace {

class LegendStrip : public QWidget {
 public:
  LegendStrip(Session& session, TimelineView& timeline) : session_(session), timeline_(timeline) {
    setFixedHeight(legend_line_height);
    connect(&session, &Session::selection_changed, this, &LegendStrip::fit);
  }

 private:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    if (session_.timeline() != nullptr) draw_legend(painter, rect(), legend_of(timeline_.scene()), theme());
  }

  void resizeEvent(QResizeEvent* /*event*/) override { fit(); }

  void fit() {
    const Legend legend = session_.timeline() == nullptr ? Legend() : legend_of(timeline_.scene());
    setFixedHeight(std::clamp(legend_height(legend, width()), legend_line_height, 3 * legend_line_height));
    update();
  }

  Session& session_;
  TimelineView& timeline_;
};

QWidget* on_surface(QLayout* layout) {
  QWidget* widget = widget_of(layout);
  widget->setBackgroundRole(QPalette::Base);
  widget->setAutoFillBackground(true);
  return widget;
}

QSplitter* split(Qt::Orientation orientation) {
  auto* splitter = new QSplitter(orientation);
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  return splitter;
}

QString run_title(const RunInfo& info, std::size_t index, std::size_t count) {
  std::string title = fmt::format("Run {} of {}", index + 1, count);
  if (info.sweep) title += fmt::format(", {}={}", info.sweep->name, info.sweep->value);
  if (info.kind == RunKind::readings_only) title += ", untraced";
  if (info.kind == RunKind::experiment) title += ", experiment: " + std::string(name_of(info.experiment));
  if (info.kind == RunKind::counters) title += ", counters";
  if (info.kind == RunKind::imported || info.kind == RunKind::summary) title += ", " + info.tool;
  if (!info.complete) title += ", incomplete";
  return plain(title);
}

bool has_metrics(const Capture& capture) {
  return std::ranges::any_of(capture.runs, [](const auto& run) {
    return std::ranges::any_of(run->summaries,
                               [](const KernelSummary& summary) { return !summary.metrics.empty(); });
  });
}

/// The capture's answer, and the verdicts of the run on screen where they differ from it.
std::string banner_text(const Session& session) {
  if (!session.verdicts())
    return session.capture() && session.capture()->is_live ? "Live" : "Finding the stopwatches…";
  const report::RunReport& run = *session.run_report();
  if (session.leads_with_steps()) return wording::headline_of(run.trace(), session.run_views()->profile);
  const std::string all = wording::headline_of(session.verdicts()->report), own = wording::headline_of(run);
  if (const ProcessId late = session.run_views()->lanes.late_process();
      late != no_id && session.verdicts()->report.runs.size() == 1)
    return fmt::format("The others wait for {}. {}", wording::name_of_process(run.trace(), late), all);
  const bool differs =
      session.verdicts()->report.runs.size() > 1 && !run.order.empty() && all.find(own) == std::string::npos;
  return differs ? fmt::format("In this run: {} Over all runs: {}", own, all) : all;
}

/// The view that holds a capture's main result, if that is not a stopwatch's ledger.
const char* view_for(const Session& session) {
  const report::Report& report = session.verdicts()->report;
  if (!report.experiments.empty()) return "proof";
  if (session.stopwatch() != nullptr && session.stopwatch()->verdict == Verdict::wrong) return nullptr;
  if (report.sweep) return "sweep";
  for (const runs::Repeats& repeats : report.repeats) {
    if (std::ranges::any_of(repeats.subjects, [](const runs::Repeated& one) { return !one.modes.empty(); }))
      return "runs";
  }
  if (!report.cycles.empty()) return "cycles";
  if (session.run_views()->lanes.late_process() != no_id) return "steps";
  if (session.stopwatch() != nullptr) return nullptr;
  if (has_metrics(session.capture()->capture)) return "metrics";
  if (session.leads_with_steps()) return "steps";
  return session.run_report()->kernels.empty() ? "output" : "kernels";
}

QString key_of(const Panel& panel) {
  return panel.objectName().toLower().replace(' ', '-');
}

}  // namespace

CapturePage::CapturePage(Session& session, const QString& examples)
    : session_(session),
      timeline_(new TimelineView(session)),
      banner_(named(make_label({}, "banner"), "Headline")),
      tabs_(named(new QTabWidget, "Views")),
      columns_(split(Qt::Horizontal)),
      rows_(split(Qt::Vertical)) {
  banner_->setTextFormat(Qt::RichText);
  std::vector<Panel*> all{make_ledger_panel(session),    make_histogram_panel(session),
                          make_over_time_panel(session), make_steps_panel(session),
                          make_range_panel(session),     make_flame_panel(session)};
  std::ranges::move(make_listing_panels(session), std::back_inserter(all));
  all.insert(all.end(),
             {make_output_panel(session), make_source_panel(session, examples), make_proof_panel(session),
              make_runs_panel(session), make_sweep_panel(session), make_clock_panel(session),
              make_cycles_panel(session), make_metrics_panel(session), make_compare_panel(session)});
  for (Panel* panel : all) tabs_->addTab(panel, panel->objectName());
  columns_->addWidget(make_side());
  columns_->addWidget(rows_);
  columns_->setStretchFactor(1, 1);
  columns_->setSizes({370, 1000});
  timeline_area_ = make_timeline_area();
  rows_->addWidget(timeline_area_);
  rows_->addWidget(tabs_);
  rows_->setStretchFactor(0, 4);
  rows_->setStretchFactor(1, 3);
  rows_->setSizes({5600, 4400});
  setLayout(column_of({banner_, {columns_, 1}}));
  setFocusProxy(timeline_);

  connect(&session, &Session::contents_changed, this, &CapturePage::load_contents);
  connect(&session, &Session::restyled, this, &CapturePage::load_contents);
  connect(&session, &Session::selection_changed, this, &CapturePage::load_position);
  connect(&session, &Session::comparison_changed, this, [this] {
    tabs_->setTabVisible(tabs_->indexOf(&panel("compare")), session_.compared() != nullptr);
    if (session_.compared() != nullptr) show_panel(panel("compare"));
  });
  connect(&session, &Session::source_requested, this, [this] { show_panel(panel("source")); });
  connect(&session, &Session::range_changed, this, [this] {
    const bool was_shown = &current_panel() == &panel("range");
    tabs_->setTabVisible(tabs_->indexOf(&panel("range")), session_.range().has_value());
    if (was_shown && !session_.range())
      show_panel(panel(session_.stopwatch() != nullptr ? "ledger" : "steps"));
  });
  connect(timeline_, &TimelineView::range_chosen, this, [this] {
    if (dynamic_cast<ActivityPanel*>(&current_panel()) == nullptr) show_panel(panel("range"));
  });
  connect(&session, &Session::verdicts_changed, this, &CapturePage::choose_view);
  // Queued, to come after the reading that a new capture scrolls to.
  connect(
      tabs_, &QTabWidget::currentChanged, this,
      [this] {
        if (&current_panel() == &panel("steps") && !session_.item())
          timeline_->verticalScrollBar()->setValue(0);
      },
      Qt::QueuedConnection);
}

/// A view that the user chose stays from one capture to the next, unless the new one calls for another.
void CapturePage::choose_view() {
  if (!session_.verdicts()) return;
  const char* name = view_for(session_);
  if (name == nullptr && &current_panel() != chosen_for_user_) return;
  chosen_for_user_ = &panel(name != nullptr ? name : "ledger");
  show_panel(*chosen_for_user_);
}

QWidget* CapturePage::make_side() {
  runs_ = make_choice("Run");
  connect(runs_, &QComboBox::activated, this, [this](int run) { session_.select_run(run); });
  auto* rule = new QFrame;
  rule->setFixedHeight(1);
  rule->setProperty("role", "rule");
  auto* below = new QStackedLayout;
  below->addWidget(new VerdictView(session_));
  below->addWidget(make_details_panel(session_));
  connect(&session_, &Session::item_changed, this,
          [this, below] { below->setCurrentIndex(session_.item() ? 1 : 0); });
  QLabel* heading = make_label("Stopwatches", "heading");
  // This follows every change of contents too. Details have their own heading.
  connect(&session_, &Session::item_changed, heading, [this, heading] {
    heading->setVisible(!session_.leads_with_steps() || !session_.item());
    heading->setText(session_.leads_with_steps() ? "Why the GPU waits" : "Stopwatches");
  });
  QWidget* side = on_surface(column_of(
      {row_of({heading, nullptr, runs_}, 8, {12, 8, 10, 6}), new StopwatchList(session_), rule, {below, 1}}));
  side->setMinimumWidth(280);
  return side;
}

QWidget* CapturePage::make_timeline_area() {
  position_ = named(make_label({}, "hint"), "Selected reading");
  position_->setWordWrap(false);
  const auto stepper = [this](const char* text, const char* name, int step) {
    auto* button = named(new QToolButton, name);
    button->setText(text);
    button->setToolTip(formatted("{} ({})", name, step < 0 ? "comma" : "full stop"));
    connect(button, &QToolButton::clicked, this, [this, step] { session_.step_reading(step); });
    connect(&session_, &Session::stopwatch_changed, button, [this, button] {
      button->setVisible(session_.stopwatch() != nullptr && session_.stopwatch()->readings.size() > 1);
    });
    return button;
  };
  auto* overview = new OverviewStrip(session_, *timeline_);
  return on_surface(column_of({overview,
                               {timeline_, 1},
                               row_of({{new LegendStrip(session_, *timeline_), 1},
                                       position_,
                                       stepper("‹", "Previous reading", -1),
                                       stepper("›", "Next reading", 1)},
                                      2, {10, 2, 8, 2})}));
}

void CapturePage::load_contents() {
  if (!session_.capture()) return;
  const Trace& trace = *session_.timeline()->trace;
  const report::Report* report = session_.verdicts() ? &session_.verdicts()->report : nullptr;
  banner_->setText(
      formatted("<b>{}</b> &nbsp; <span style='color:{}'>{}</span>", escaped(banner_text(session_)),
                theme().muted.name().toStdString(),
                escaped(fontMetrics().elidedText(session_.caption(), Qt::ElideMiddle, 620).toStdString())));
  enlarge_panels(enlarged_);
  const bool has_stopwatch = report == nullptr || session_.stopwatch() != nullptr;
  const bool has_timeline = !trace.operations.empty();
  const std::vector<std::pair<QStringList, bool>> needs{
      {{"ledger", "histogram", "over-time"}, has_stopwatch},
      {{"steps", "flame", "copies", "gaps"}, has_timeline},
      {{"calls", "waits"}, !trace.calls.empty()},
      {{"proof"}, report != nullptr && !report->experiments.empty()},
      {{"runs"}, report != nullptr && !report->repeats.empty()},
      {{"sweep"}, report != nullptr && report->sweep.has_value()},
      {{"sm-clock"}, !trace.conditions.empty()},
      {{"cycles"}, report != nullptr && !report->cycles.empty()},
      {{"metrics"}, has_metrics(session_.capture()->capture)}};
  const Panel* shown = &current_panel();
  for (const auto& [names, is_met] : needs) {
    for (const QString& name : names) tabs_->setTabVisible(tabs_->indexOf(&panel(name)), is_met);
  }
  if (shown != &current_panel()) chosen_for_user_ = &current_panel();
  load_runs();
}

void CapturePage::load_runs() {
  const auto& runs = session_.capture()->capture.runs;
  runs_->clear();
  for (std::size_t run = 0; run < runs.size(); ++run)
    runs_->addItem(run_title(runs[run]->info, run, runs.size()));
  runs_->setCurrentIndex(static_cast<int>(session_.run()));
  runs_->setVisible(runs.size() > 1);
}

void CapturePage::load_position() {
  const Stopwatch* stopwatch = session_.stopwatch();
  std::string text;
  if (stopwatch != nullptr)
    text = fmt::format("Reading {} of {}", session_.place() + 1, stopwatch->readings.size());
  if (!session_.chosen().empty()) text += fmt::format(", {} selected", session_.chosen().size());
  position_->setText(qt(text));
}

void CapturePage::enlarge_panels(bool enlarged) {
  enlarged_ = enlarged;
  timeline_area_->setVisible(!enlarged && timeline_->has_rows());
}

std::vector<Panel*> CapturePage::panels() const {
  std::vector<Panel*> all(tabs_->count());
  for (int index = 0; index < tabs_->count(); ++index) all[index] = static_cast<Panel*>(tabs_->widget(index));
  return all;
}

Panel& CapturePage::panel(const QString& name) const {
  for (Panel* one : panels()) {
    if (key_of(*one) == name) return *one;
  }
  throw Error(fmt::format("There is no chart named {}.", name.toStdString()));
}

Panel& CapturePage::current_panel() const {
  return *static_cast<Panel*>(tabs_->currentWidget());
}

void CapturePage::show_panel(Panel& panel) {
  tabs_->setTabVisible(tabs_->indexOf(&panel), true);
  tabs_->setCurrentWidget(&panel);
}

QStringList CapturePage::chart_names() {
  return {"timeline", "ledger", "histogram", "over-time", "steps",
          "flame",    "runs",   "sweep",     "sm-clock",  "cycles"};
}

Figure CapturePage::figure(const QString& name) const {
  Panel* source = name == "timeline" ? nullptr : &panel(name);
  if (std::optional<Figure> figure = source != nullptr ? source->figure() : timeline_->figure())
    return *figure;
  const QString reason = source != nullptr ? source->hint() : "This run has no timeline.";
  throw Error(fmt::format("There is no {} chart to export. {}", name.toStdString(), reason.toStdString()));
}

void CapturePage::save_layout(QSettings& settings) const {
  settings.setValue("layout/columns", columns_->saveState());
  if (!timeline_area_->isHidden()) settings.setValue("layout/rows", rows_->saveState());
}

void CapturePage::restore_layout(const QSettings& settings) {
  columns_->restoreState(settings.value("layout/columns").toByteArray());
  rows_->restoreState(settings.value("layout/rows").toByteArray());
}

}  // namespace truelap::views
