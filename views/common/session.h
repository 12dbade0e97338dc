#pragma once

#include <QObject>
#include <memory>
#include <vector>

#include "core/document/document.h"
#include "core/index/activity_lanes.h"
#include "core/index/timeline.h"
#include "core/report/report.h"
#include "core/report/step_changes.h"
#include "core/runs/compare.h"

namespace truelap::views {

/// A file as it was read, ready to draw.
struct OpenCapture {
  QString path;
  Capture capture;
  std::vector<index::Timeline> timelines;  ///< By run.
  bool is_live = false;                    ///< The end of a recording that goes on.
};

/// What the window shows of one run beyond its report.
struct RunViews {
  RunViews(const Analysis& analysis, blame::RunProfile of_run, blame::Activity from_its_start)
      : readings(analysis),
        profile(std::move(of_run)),
        activity(std::move(from_its_start)),
        lanes(analysis, profile, activity) {}

  index::ReadingLanes readings;
  blame::RunProfile profile;
  blame::Activity activity;
  index::ActivityLanes lanes;
};

struct SourcePlace {
  std::string file;
  std::uint32_t line = 0;
};

/// What the analysis made of an OpenCapture.
struct Verdicts {
  spans::Overrides options;
  report::Report report;
  std::vector<std::unique_ptr<const RunViews>> runs;
};

/// The open capture (B) against a baseline (A).
struct Compared {
  QString baseline;  ///< Its file's name.
  runs::Comparison comparison;
  std::string totals;
  std::optional<report::StepChanges> steps;
  document::Lanes aligned;  ///< A step of each, if both have steps.
};

/// The open capture and the one selection that all views share.
class Session : public QObject {
  Q_OBJECT

 public:
  void show_capture(std::shared_ptr<const OpenCapture> capture);
  /// Selects the stopwatch that was selected before, or else the worst.
  void show_verdicts(std::shared_ptr<const Verdicts> verdicts);

  void show_comparison(std::shared_ptr<const Compared> compared);

  // Each of these is null until it is known.
  const std::shared_ptr<const OpenCapture>& capture() const { return capture_; }
  const std::shared_ptr<const Verdicts>& verdicts() const { return verdicts_; }
  const index::Timeline* timeline() const { return capture_ ? &capture_->timelines[run_] : nullptr; }
  const report::RunReport* run_report() const { return verdicts_ ? &verdicts_->report.runs[run_] : nullptr; }
  const Analysis* analysis() const { return verdicts_ ? &run_report()->analysis : nullptr; }
  const RunViews* run_views() const { return verdicts_ ? verdicts_->runs[run_].get() : nullptr; }
  const index::ReadingLanes* reading_lanes() const { return verdicts_ ? &run_views()->readings : nullptr; }
  const Stopwatch* stopwatch() const;
  const Compared* compared() const { return compared_.get(); }

  /// The run has steps, and no stopwatch to speak of.
  bool leads_with_steps() const;
  std::size_t run() const { return run_; }
  StopwatchId stopwatch_id() const;
  ReadingId reading() const { return reading_; }
  /// Where the selected reading stands in `Stopwatch::readings`.
  std::size_t place() const;
  /// Some of the stopwatch's readings, picked in a chart, in the stopwatch's order. Often empty.
  const std::vector<ReadingId>& chosen() const { return chosen_; }
  const Evidence& evidence() const { return evidence_; }
  /// False once the selection has been cleared: the views stay with the stopwatch, and the timeline is plain.
  bool marks_reading() const { return marks_reading_; }
  /// What was clicked, if it is no reading.
  const std::optional<index::Item>& item() const { return item_; }
  const std::optional<Interval>& range() const { return range_; }
  /// A line that was asked for since the stopwatch was chosen.
  const std::optional<SourcePlace>& source() const { return source_; }

  /// "./bench on NVIDIA H100", for a chart's caption.
  QString caption(bool with_run = true) const;

  enum class Reveal : std::uint8_t { no, yes };
  void select_run(std::size_t run);
  void select_stopwatch(StopwatchId stopwatch);
  void select_reading(ReadingId reading, Reveal reveal = Reveal::yes);
  /// All of one stopwatch. None clears the choice.
  void choose_readings(std::vector<ReadingId> readings);
  /// Moves through the chosen readings if there are any, else through the stopwatch's.
  void step_reading(int step);
  void show_evidence(const Evidence& evidence);
  void select_item(const std::optional<index::Item>& item);
  /// The same, and brings it into view.
  void show_item(const std::optional<index::Item>& item);
  void select_range(std::optional<Interval> range, Reveal reveal = Reveal::no);
  void show_source(SourcePlace place);
  void follow(const document::Link& link);
  void clear_selection();

 Q_SIGNALS:
  /// Another capture, or another analysis of it. Comes before `contents_changed`.
  void verdicts_changed();
  /// That, or another run. Everything that a view holds of the capture or its analysis is gone.
  void contents_changed();
  /// Also follows `contents_changed`.
  void stopwatch_changed();
  /// The reading, the chosen readings or the evidence. Also follows `stopwatch_changed`.
  void selection_changed();
  void reveal_requested(truelap::Interval interval);
  void kernel_requested(truelap::WorkId work);
  /// These two also follow `contents_changed`.
  void item_changed();
  void range_changed();
  void item_requested();
  void range_requested();
  void source_requested();
  void proof_requested();
  void comparison_changed();
  void restyled();

 private:
  void replace_contents(std::shared_ptr<const Verdicts> verdicts, std::size_t run);
  void set_reading(ReadingId reading, const Evidence& evidence);

  std::shared_ptr<const OpenCapture> capture_;
  std::shared_ptr<const Verdicts> verdicts_;
  std::shared_ptr<const Compared> compared_;
  std::size_t run_ = 0;
  ReadingId reading_ = no_id;
  std::vector<ReadingId> chosen_;
  Evidence evidence_;
  bool marks_reading_ = true;
  std::optional<index::Item> item_;
  std::optional<Interval> range_;
  std::optional<SourcePlace> source_;
};

/// The selected reading with its work and its partner's window.
Interval reach_with_partner(const Analysis& analysis, ReadingId reading);

}  // namespace truelap::views
