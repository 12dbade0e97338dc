#include "app/gui/window/loading.h"

#include <QFileInfo>

#include "core/import/open_file.h"
#include "core/model/error.h"

namespace truelap::gui {

std::shared_ptr<const views::OpenCapture> read_capture(const QString& path, const Progress& progress) {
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
  auto verdicts = std::make_shared<views::Verdicts>(
      views::Verdicts{options, report::make_report(capture, options, progress)});
  for (const report::RunReport& run : verdicts->report.runs)
    verdicts->lanes.push_back(std::make_unique<index::ReadingLanes>(run.analysis));
  return verdicts;
}

std::shared_ptr<const views::Compared> compare_with(const QString& baseline, const views::Verdicts& verdicts,
                                                    const Progress& progress) {
  const report::Report before =
      report::make_report(importers::open_file(baseline.toStdString(), progress.part(0, 0.3)),
                          verdicts.options, progress.part(0.3, 1));
  return std::make_shared<views::Compared>(
      views::Compared{QFileInfo(baseline).fileName(),
                      runs::compare(report::runs_of(before), report::runs_of(verdicts.report))});
}

}  // namespace truelap::gui
