#include "app/gui/window/exporting.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QInputDialog>
#include <QSettings>

#include "core/exports/exports.h"
#include "core/model/error.h"
#include "core/report/redact.h"
#include "core/sections/sections.h"
#include "core/store/atomic_file.h"
#include "core/store/capture_file.h"
#include "core/writers/writers.h"
#include "views/common/data_table.h"
#include "views/common/qt_text.h"

namespace truelap::gui {
namespace {

using Path = std::filesystem::path;

struct ReportFormat {
  const char* title;
  const char* ending;
  void (*write)(const Path&, const report::Report&, const Progress&);
};

constexpr std::array<ReportFormat, 7> report_formats{{
    {"HTML report", "html",
     [](const Path& path, const report::Report& report, const Progress&) {
       store::write_file(path, [&](std::ostream& out) {
         writers::write_html(out, sections::report_document(report, {sections::Depth::charts}));
       });
     }},
    {"Markdown report", "md",
     [](const Path& path, const report::Report& report, const Progress&) {
       store::write_file(path, [&](std::ostream& out) {
         writers::write_markdown(out, sections::report_document(report, {sections::Depth::page}));
       });
     }},
    {"JSON report", "json",
     [](const Path& path, const report::Report& report, const Progress&) {
       store::write_file(
           path, [&](std::ostream& out) { writers::write_json(out, sections::report_document(report)); });
     }},
    {"Readings as CSV", "csv",
     [](const Path& path, const report::Report& report, const Progress&) {
       store::write_file(path, [&](std::ostream& out) {
         writers::write_csv(out, sections::report_document(report, {.reading_data = true}));
       });
     }},
    {"Perfetto trace", "pftrace",
     [](const Path& path, const report::Report& report, const Progress& progress) {
       store::write_file(path, [&](std::ostream& out) { exports::write_perfetto(out, report, progress); });
     }},
    {"SQLite tables", "sqlite",
     [](const Path& path, const report::Report& report, const Progress& progress) {
       exports::export_sqlite(path, report, progress);
     }},
    {"Truelap capture", "truelap",
     [](const Path& path, const report::Report& report, const Progress& progress) {
       Capture capture;
       for (const report::RunReport& run : report.runs) capture.runs.push_back(run.analysis.trace);
       store::save_capture(capture, path, progress);
     }},
}};

constexpr const char* scale_key = "export/scale";
constexpr const char* folder_key = "export/folder";

constexpr const char* size_key = "export/size";

QString chosen_size() {
  return QSettings().value(size_key, views::figure_width).toString();
}

views::Figure at_chosen_size(const views::Figure& figure) {
  return resized(figure, views::parse_figure_size(chosen_size()));
}

double png_scale() {
  return QSettings().value(scale_key, 2).toDouble();
}

}  // namespace

ExportMenu::ExportMenu(QWidget* window, views::Session& session, views::CapturePage& page, JobBar& jobs,
                       Messages messages)
    : QMenu("&Export", window), session_(session), page_(page), jobs_(jobs), messages_(std::move(messages)) {
  add("&Timeline as PNG, SVG or PDF…", {"Ctrl+E"}, [this] { save(page_.figure("timeline"), "-timeline"); });
  add("&Chart as PNG, SVG or PDF…", {"Ctrl+Shift+E"}, [this] { save(view_figure(), "-chart"); });
  add("Copy the timeline", {"Ctrl+Alt+C"}, [this] { copy(page_.figure("timeline")); });
  add("Copy the chart", {"Ctrl+Shift+C"}, [this] { copy(view_figure()); });
  add("Size of charts…", {}, [this] {
    const QString size =
        QInputDialog::getText(parentWidget(), "Size of charts",
                              "Width, or WIDTHxHEIGHT, in pixels:", QLineEdit::Normal, chosen_size());
    if (size.isEmpty()) return;
    views::parse_figure_size(size);
    QSettings().setValue(size_key, size);
  });
  add("Scale of PNG images…", {}, [this] {
    QSettings().setValue(
        scale_key, QInputDialog::getDouble(parentWidget(), "Scale of PNG images",
                                           "Image pixels to a chart's pixel:", png_scale(), 0.25, 16, 2));
  });
  addSeparator();
  add("Table as CS&V…", {"Ctrl+T"}, [this] {
    const views::DataTable* table = page_.current_panel().table();
    if (table == nullptr)
      throw Error("The " + page_.current_panel().objectName().toStdString() +
                  " view shows no table. Choose a view that does, such as Kernels.");
    const QByteArray csv = table->csv();
    const QString path = ask_for_path("-table", {"CSV (*.csv)"});
    if (path.isEmpty()) return;
    views::save_bytes(path, csv);
    messages_.done("Saved " + path);
  });
  addSeparator();
  add_reports();
}

void ExportMenu::add(const QString& title, const QKeySequence& keys, std::function<void()> action) {
  QAction* added = addAction(title);
  added->setShortcut(keys);
  connect(added, &QAction::triggered, this, [this, action = std::move(action)] {
    try {
      if (session_.capture()) action();
    } catch (const Error& error) {
      messages_.failed(error.what());
    }
  });
}

void ExportMenu::add_reports() {
  for (const ReportFormat& format : report_formats) {
    add(QString(format.title) + "…", {}, [this, &format] {
      const std::shared_ptr<const views::OpenCapture> capture = session_.capture();
      const std::shared_ptr<const views::Verdicts> verdicts = session_.verdicts();
      if (!verdicts) throw Error("The analysis has not finished, so there is no report to export.");
      const QString path =
          ask_for_path("-export", {views::formatted("{} (*.{})", format.title, format.ending)});
      if (path.isEmpty()) return;
      jobs_.start("Exporting", [&format, capture, verdicts, path, redact = redact_->isChecked(),
                                done = messages_.done](const Progress& progress) {
        if (redact) {
          format.write(path.toStdString(),
                       report::make_report(report::redacted(capture->capture), verdicts->options,
                                           progress.part(0, 0.5)),
                       progress.part(0.5, 1));
        } else {
          format.write(path.toStdString(), verdicts->report, progress);
        }
        return [done, path] { done("Saved " + path); };
      });
    });
  }
  redact_ = addAction("In these, leave out paths, arguments, host names and output");
  redact_->setCheckable(true);
}

QString ExportMenu::ask_for_path(const QString& suffix, const QStringList& filters) {
  const QFileInfo source(session_.capture()->path);
  QFileDialog dialog(parentWidget(), "Export", QSettings().value(folder_key, QDir::currentPath()).toString());
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  const auto use_ending = [&dialog](const QString& filter) {
    dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
  };
  use_ending(filters.front());
  connect(&dialog, &QFileDialog::filterSelected, &dialog, use_ending);
  dialog.selectFile(source.baseName() + suffix + "." + dialog.defaultSuffix());
  if (dialog.exec() != QDialog::Accepted) return {};
  const QFileInfo chosen(dialog.selectedFiles().front());
  if (chosen.exists() && chosen == source) throw Error("That is the open file. Export to another name.");
  QSettings().setValue(folder_key, chosen.path());
  return chosen.filePath();
}

views::Figure ExportMenu::view_figure() const {
  views::Panel& panel = page_.current_panel();
  if (std::optional<views::Figure> figure = panel.figure()) return *figure;
  throw Error("The " + panel.objectName().toStdString() +
              " view shows no chart. Choose a view that does, such as Histogram.");
}

void ExportMenu::save(const views::Figure& figure, const QString& suffix) {
  // The figure points into the session, which work that ends while the dialog is open can replace.
  bool stale = false;
  const QObject watch;
  connect(&session_, &views::Session::contents_changed, &watch, [&stale] { stale = true; });
  const QString path =
      ask_for_path(suffix, {"PNG image (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"});
  if (path.isEmpty()) return;
  if (stale) throw Error("The chart changed while the dialog was open. Export it again.");
  views::save_figure(at_chosen_size(figure), path, png_scale());
  messages_.done("Saved " + path);
}

void ExportMenu::copy(const views::Figure& figure) {
  QApplication::clipboard()->setImage(views::render_figure(at_chosen_size(figure), png_scale()));
  messages_.done("Copied to the clipboard");
}

}  // namespace truelap::gui
