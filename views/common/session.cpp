#include "views/common/session.h"

#include "core/wording/headline.h"
#include "views/common/qt_text.h"

namespace truelap::views {
namespace {

/// The run with the worst verdict; of those, the first that has a timeline of the GPU.
std::size_t run_to_open(const report::Report& report) {
  const auto interest = [](const report::RunReport& run) {
    const bool traced = !run.trace().operations.empty();
    return std::pair(
        traced, run.order.empty() ? -1 : static_cast<int>(run.analysis.stopwatches[run.order[0]].verdict));
  };
  const auto best = std::max_element(report.runs.begin(), report.runs.end(),
                                     [&](const auto& a, const auto& b) { return interest(a) < interest(b); });
  return best - report.runs.begin();
}

}  // namespace

void Session::show_capture(std::shared_ptr<const OpenCapture> capture) {
  // Views point into the old capture until they have heard of the change.
  const auto old = std::exchange(capture_, std::move(capture));
  item_.reset();
  range_.reset();
  replace_contents(nullptr, 0);
  show_comparison(nullptr);
}

void Session::show_verdicts(std::shared_ptr<const Verdicts> verdicts) {
  const std::size_t run = verdicts_ || run_ > 0 ? run_ : run_to_open(verdicts->report);
  replace_contents(std::move(verdicts), run);
  show_comparison(nullptr);
}

void Session::show_comparison(std::shared_ptr<const Compared> compared) {
  compared_ = std::move(compared);
  Q_EMIT comparison_changed();
}

void Session::select_run(std::size_t run) {
  if (run != run_) replace_contents(verdicts_, run);
}

void Session::replace_contents(std::shared_ptr<const Verdicts> verdicts, std::size_t run) {
  const std::string previous = stopwatch() ? stopwatch()->id : "";
  const auto old = std::exchange(verdicts_, std::move(verdicts));
  // What was chosen while the analysis ran still holds.
  if (old || run != run_) {
    item_.reset();
    range_.reset();
  }
  source_.reset();
  marks_reading_ = true;
  run_ = run;
  reading_ = no_id;
  chosen_.clear();
  evidence_ = {};
  if (verdicts_ && !run_report()->order.empty()) {
    const auto& all = analysis()->stopwatches;
    const auto same =
        std::find_if(all.begin(), all.end(), [&](const Stopwatch& s) { return s.id == previous; });
    reading_ = (same != all.end() ? *same : all[run_report()->order[0]]).typical;
  }
  if (verdicts_ != old) Q_EMIT verdicts_changed();
  Q_EMIT contents_changed();
  Q_EMIT item_changed();
  Q_EMIT range_changed();
  Q_EMIT stopwatch_changed();
  Q_EMIT selection_changed();
  if (reading_ != no_id) Q_EMIT reveal_requested(reach_with_partner(*analysis(), reading_));
}

StopwatchId Session::stopwatch_id() const {
  return reading_ == no_id ? no_id : analysis()->readings[reading_].stopwatch;
}

const Stopwatch* Session::stopwatch() const {
  return reading_ == no_id ? nullptr : &analysis()->stopwatches[stopwatch_id()];
}

std::size_t Session::place() const {
  const std::vector<ReadingId>& readings = stopwatch()->readings;
  return std::find(readings.begin(), readings.end(), reading_) - readings.begin();
}

bool Session::leads_with_steps() const {
  return verdicts_ && run_report()->order.empty() && !run_views()->profile.processes.empty() &&
         run_views()->profile.least_busy().steps > 0;
}

QString Session::caption(bool with_run) const {
  const Trace& trace = *timeline()->trace;
  std::string caption = wording::describe_run(trace);
  // Its arguments hold only one of the values.
  if (!with_run && trace.info.sweep && !trace.info.command.empty() && !trace.devices.empty())
    caption = fmt::format("{} over {}, on {}", trace.info.command.front(), trace.info.sweep->name,
                          trace.devices.front().name);
  if (!with_run && capture_->capture.runs.size() > 1)
    caption += ", " + counted(capture_->capture.runs.size(), "run", "runs");
  if (with_run && capture_->capture.runs.size() > 1)
    caption += fmt::format(", run {} of {}", run_ + 1, capture_->capture.runs.size());
  if (trace.info.synthetic) caption = "Synthetic data: " + caption;
  return plain(caption);
}

void Session::set_reading(ReadingId reading, const Evidence& evidence) {
  const StopwatchId before = stopwatch_id();
  reading_ = reading;
  evidence_ = evidence;
  marks_reading_ = true;
  select_item({});
  if (stopwatch_id() != before) {
    source_.reset();
    chosen_.clear();
    Q_EMIT stopwatch_changed();
  }
  Q_EMIT selection_changed();
}

void Session::select_stopwatch(StopwatchId stopwatch) {
  select_reading(analysis()->stopwatches[stopwatch].typical);
}

void Session::select_reading(ReadingId reading, Reveal reveal) {
  set_reading(reading, {});
  if (reveal == Reveal::yes) Q_EMIT reveal_requested(reach_with_partner(*analysis(), reading));
}

void Session::choose_readings(std::vector<ReadingId> readings) {
  if (!readings.empty()) select_reading(readings.front());
  chosen_ = std::move(readings);
  Q_EMIT selection_changed();
}

void Session::step_reading(int step) {
  if (reading_ == no_id) return;
  const std::vector<ReadingId>& among = chosen_.empty() ? stopwatch()->readings : chosen_;
  const auto here = std::find(among.begin(), among.end(), reading_);
  const auto count = std::ssize(among);
  select_reading(here == among.end() ? among.front() : among[(here - among.begin() + step + count) % count]);
}

void Session::show_evidence(const Evidence& evidence) {
  set_reading(evidence.reading == no_id ? reading_ : evidence.reading, evidence);
  const Trace& trace = *timeline()->trace;
  Interval reach = reach_with_partner(*analysis(), reading_);
  if (evidence.interval) reach = index::hull(reach, *evidence.interval);
  if (evidence.call != no_id) reach = index::hull(reach, trace.calls[evidence.call].interval());
  if (evidence.operation != no_id)
    reach = index::hull(reach, trace.operations[evidence.operation].interval());
  Q_EMIT reveal_requested(reach);
}

void Session::select_item(const std::optional<index::Item>& item) {
  if (std::exchange(item_, item) != item) Q_EMIT item_changed();
}

void Session::show_item(const std::optional<index::Item>& item) {
  select_item(item);
  if (item) Q_EMIT item_requested();
}

void Session::select_range(std::optional<Interval> range, Reveal reveal) {
  if (range && range->empty()) range.reset();
  if (std::exchange(range_, range) != range) Q_EMIT range_changed();
  if (range && reveal == Reveal::yes) Q_EMIT range_requested();
}

void Session::show_source(SourcePlace place) {
  source_ = std::move(place);
  Q_EMIT source_requested();
}

void Session::follow(const document::Link& link) {
  const Stopwatch* selected = stopwatch();
  if (link.to == document::Link::To::source) show_source({link.file, link.index});
  if (link.to == document::Link::To::proof && verdicts_) Q_EMIT proof_requested();
  if (selected == nullptr) return;
  if (link.to == document::Link::To::stopwatch && link.index < analysis()->stopwatches.size())
    select_stopwatch(link.index);
  if (link.to == document::Link::To::evidence && link.index < selected->findings.size())
    show_evidence(selected->findings[link.index].evidence);
}

void Session::clear_selection() {
  select_item({});
  select_range({});
  chosen_.clear();
  evidence_ = {};
  marks_reading_ = false;
  Q_EMIT selection_changed();
}

Interval reach_with_partner(const Analysis& analysis, ReadingId reading) {
  const Interval reach = index::reach_of(analysis.readings[reading]);
  const ReadingId partner = partner_of(analysis, reading);
  return partner == no_id ? reach : index::hull(reach, index::reach_of(analysis.readings[partner]));
}

}  // namespace truelap::views
