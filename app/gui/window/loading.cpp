#include "app/gui/window/loading.h"

#include <QFileInfo>

#include "core/import/open_file.h"
#include "core/model/error.h"
#include "core/sections/step_charts.h"

namespace truelap::gui {

std::shared_ptr<views::OpenCapture> read_capture(const QString& path, const Progress& progress) {
  constexpr double reading_share = 0.7;
  auto open = std::make_shared<views::OpenCapture>();
  open->path = QFileInfo(path).absoluteFilePath();
  open->capture = importers::open_file(path.toStdString(), progress.part(0, reading_share));
  const auto& runs = open->capture.runs;
  if (runs.empty()) throw Error(path.toStdString() + " holds no run.");
  const double share = (1 - reading_share) / static_cast<double>(runs.size());
  for (const auto& run : runs) {
    const double done = reading_share + share * static_cast<double>(open->timelines.size());
    open->timelines.push_back(index::index_timeline(run, progress.part(done, done + share)));
  }
  return open;
}

std::shared_ptr<const views::Verdicts> judge(const Capture& capture, const spans::Overrides& options,
                                             const Progress& progress) {
  const RoomForPages room;
  std::vector<std::future<blame::Activity>> activities;
  const auto start_activity = [&activities](const std::shared_ptr<const spans::Spans>& spans) {
    activities.push_back(
        std::async(analysis::launch_for(spans->trace()), [spans] { return blame::activity_of(*spans); }));
  };
  auto verdicts = std::make_shared<views::Verdicts>(
      views::Verdicts{options, report::make_report(capture, options, progress, start_activity)});
  const report::Report& report = verdicts->report;
  for (const report::RunReport& run : report.runs) {
    const bool is_profiled = verdicts->runs.size() == report.profiled_run && report.profile;
    verdicts->runs.push_back(std::make_unique<views::RunViews>(
        run.analysis, is_profiled ? *report.profile : blame::profile_of(run.analysis.spans()),
        activities[verdicts->runs.size()].get()));
    progress(1);
  }
  return verdicts;
}

std::shared_ptr<const views::Compared> compare_with(const QString& baseline, const views::Verdicts& verdicts,
                                                    const Progress& progress) {
  const RoomForPages room;
  const report::Report before =
      report::make_report(importers::open_file(baseline.toStdString(), progress.part(0, 0.3)),
                          verdicts.options, progress.part(0.3, 1));
  auto compared = std::make_shared<views::Compared>(
      views::Compared{QFileInfo(baseline).fileName(),
                      runs::compare(report::runs_of(before), report::runs_of(verdicts.report))});
  compared->steps = report::step_changes(before, verdicts.report);
  compared->totals = sections::totals_of(before, verdicts.report, compared->steps);
  if (compared->steps) compared->aligned = sections::aligned_steps(before, verdicts.report);
  return compared;
}

}  // namespace truelap::gui
