#include <QApplication>
#include <QCommandLineParser>
#include <QDir>

#include "app/gui/window/application.h"
#include "app/gui/window/main_window.h"
#include "core/model/error.h"
#include "views/common/qt_text.h"

namespace {

using namespace truelap;
using namespace truelap::gui;

constexpr int bad_input = 2;

struct Request {
  QString file;
  QStringList command;
  QString chart;
  QString output;
  double scale = 2;
  QSize size;
  QString stopwatch;
  QString text;  ///< Help or the version: print it and leave.
};

Request parse(QStringList arguments) {
  Request request;
  if (const qsizetype dashes = arguments.indexOf("--"); dashes >= 0) {
    request.command = arguments.mid(dashes + 1);
    arguments.resize(dashes);
    if (request.command.empty()) throw Error("Name the program to record after --.");
  }
  QCommandLineParser parser;
  parser.setApplicationDescription("Shows where and why a CUDA program's timers disagree.");
  parser.addPositionalArgument("FILE", "A capture, or another profiler's file.", "[FILE | -- PROGRAM ARGS]");
  parser.addPositionalArgument("PROGRAM", "A program to record first.", " ");
  parser.addOptions(
      {{{"h", "help"}, "Print this help."},
       {"version", "Print the version."},
       {"export",
        "Write a chart and leave, with no window: " + views::CapturePage::chart_names().join(", ") + ".",
        "CHART"},
       {{"o", "output"}, "Where the chart goes: a .png, .svg or .pdf file.", "FILE"},
       {"scale", "Image pixels to a chart's pixel, for PNG (default 2).", "FACTOR", "2"},
       {"size", "The chart's width, or WIDTHxHEIGHT, in pixels (default 1100).", "SIZE",
        QString::number(views::figure_width)},
       {"stopwatch", "The stopwatch to chart, by its id or its place in the report (default: the worst).",
        "ID"}});
  if (!parser.parse(arguments)) throw Error(parser.errorText().toStdString() + " Try --help.");
  if (parser.isSet("help")) return {.text = parser.helpText()};
  if (parser.isSet("version"))
    return {.text = "truelap-gui " + QCoreApplication::applicationVersion() + "\n"};
  if (parser.positionalArguments().size() + (request.command.empty() ? 0 : 1) > 1)
    throw Error("Give one file to open, or a program after --.");
  request.file = parser.positionalArguments().value(0);
  request.chart = parser.value("export");
  request.output = parser.value("output");
  request.stopwatch = parser.value("stopwatch");
  request.size = views::parse_figure_size(parser.value("size"));
  request.scale = parser.value("scale").toDouble();
  if (!(request.scale > 0)) throw Error("--scale takes a number above zero, such as 2.");
  if (parser.isSet("export") || parser.isSet("output") || parser.isSet("stopwatch")) {
    if (!views::CapturePage::chart_names().contains(request.chart))
      throw Error("--export takes one of: " + views::CapturePage::chart_names().join(", ").toStdString() +
                  ".");
    if (request.file.isEmpty() || request.output.isEmpty())
      throw Error("To export, write: truelap-gui FILE --export CHART -o FILE.png");
    if (QFileInfo::exists(request.file) && QFileInfo(request.file) == QFileInfo(request.output))
      throw Error("The chart would replace the file that it is drawn from. Give -o another name.");
  }
  return request;
}

void select_named_stopwatch(views::Session& session, const std::string& name) {
  const std::vector<Stopwatch>& all = session.analysis()->stopwatches;
  const auto found =
      std::ranges::find_if(all, [&](const Stopwatch& one) { return one.id == name || one.place == name; });
  if (found == all.end())
    throw Error(
        fmt::format("The capture has no stopwatch {}. `truelap report` lists those that it has.", name));
  session.select_stopwatch(found - all.begin());
}

void export_chart(const Request& request) {
  views::Session session;
  const views::CapturePage page(session, {});
  session.show_capture(gui::read_capture(request.file));
  session.show_verdicts(judge(session.capture()->capture, {}));
  if (!request.stopwatch.isEmpty()) select_named_stopwatch(session, request.stopwatch.toStdString());
  views::save_figure(resized(page.figure(request.chart), request.size), request.output, request.scale);
}

int run(int argc, char** argv) {
  Request request;
  {
    // The arguments decide whether a display is needed, so they are read before Qt looks for one.
    const QCoreApplication reader(argc, argv);
    gui::name_application();
    request = parse(QCoreApplication::arguments());
  }
  if (!request.text.isEmpty()) {
    fmt::print("{}", request.text.toStdString());
    return 0;
  }
  if (!request.chart.isEmpty()) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_QPA_PLATFORMTHEME", {});
  } else if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                 qEnvironmentVariableIsEmpty)) {
    throw Error("There is no display for a window. Use `truelap report`, or --export for a chart.");
  }
  // Qt would take options such as -style from the recorded program's arguments.
  int only_the_name = 1;
  const gui::Application application(only_the_name, argv);
  gui::name_application();
  gui::dress_application();
  if (!request.chart.isEmpty()) {
    export_chart(request);
    return 0;
  }
  gui::MainWindow window(installed_paths());
  window.show();
  if (!request.file.isEmpty()) window.open(request.file);
  if (!request.command.empty())
    window.record({.program = request.command.front(),
                   .arguments = views::join_words(request.command.mid(1)),
                   .folder = QDir::currentPath()});
  return QApplication::exec();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "truelap-gui: %s\n", printable(error.what()).c_str());
    return bad_input;
  }
}
