#include <zlib.h>

#include <QDir>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTextBlock>
#include <map>

#include "core/sections/activity.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/panels/activity_panel.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

constexpr qint64 largest_source = 4 << 20;
constexpr int context_lines = 300;

struct SourceText {
  QString path;
  QByteArray bytes;
  bool changed = false;
};

/// The first candidate that is as it was when recorded; failing that, the first that can be read.
std::optional<SourceText> read_source(const QStringList& candidates, const SourceFile* recorded) {
  std::optional<SourceText> best;
  for (const QString& path : candidates) {
    QFile file(path);
    // A capture can name any path, and a device or a pipe would never end.
    if (!QFileInfo(path).isFile() || file.size() > largest_source || !file.open(QIODevice::ReadOnly))
      continue;
    SourceText text{path, file.read(largest_source)};
    const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(text.bytes.constData()), text.bytes.size());
    text.changed = recorded != nullptr &&
                   (std::cmp_not_equal(recorded->size, text.bytes.size()) || recorded->crc32 != sum);
    if (!text.changed) return text;
    if (!best) best = text;
  }
  return best;
}

/// The lines that the capture keeps of a file, with the others blank.
QStringList kept_lines(const Trace& trace, const std::string& file) {
  constexpr std::uint32_t most_lines = 1'000'000;
  QStringList lines;
  for (const SourceLine& line : trace.source_lines) {
    if (line.path != file || line.number == 0 || line.number > most_lines) continue;
    lines.resize(std::max<qsizetype>(lines.size(), line.number));
    lines[line.number - 1] = plain(line.text);
  }
  return lines;
}

class SourcePanel : public ActivityPanel {
 public:
  SourcePanel(Session& session, const QString& examples)
      : ActivityPanel(session, "Source"), folders_{examples, examples + "/findings"} {
    for (const auto change : {&Session::stopwatch_changed, &Session::source_requested})
      connect(&session, change, this, [this] { invalidate(); });
    heading_->setFont(code_font());
    heading_->setWordWrap(false);
    heading_->setIndent(4);
    text_->setReadOnly(true);
    text_->setFrameShape(QFrame::NoFrame);
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    text_->setFont(code_font());
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    locate_ = make_button("Locate…", [this] {
      const QString folder = QFileDialog::getExistingDirectory(this, "Folder that holds the source file");
      if (!folder.isEmpty()) folders_.prepend(folder);
      invalidate();
    });
    set_body(column_of(
        {row_of({{path_, 1}, {problem_, 1}, locate_, scope()}, 8, control_margins), heading_, text_}));
  }

 private:
  /// The line that was asked for, or else the stopwatch's, or else the one that the GPU waits for most.
  SourcePlace place_to_show() const {
    if (const std::optional<SourcePlace>& asked = session().source()) return *asked;
    if (const Stopwatch* stopwatch = session().stopwatch())
      return {stopwatch->timed_start.file, stopwatch->timed_start.line};
    const blame::RunProfile& profile = session().run_views()->profile;
    for (const blame::Charge& charge :
         profile.processes.empty() ? std::vector<blame::Charge>{} : profile.least_busy().typical.charges) {
      if (charge.line.at) return {charge.line.at->file, charge.line.at->line};
    }
    return {};
  }

  QString refresh() override {
    const SourcePlace place = place_to_show();
    if (place.file.empty())
      return "The capture has no source lines for this. For a compiled program, build with -g and record "
             "again.";
    compute_from([this, place](const spans::Spans& spans, const Shown& activity) -> Delivery {
      return [this, place, times = sections::times_in_file(spans, *activity, place.file)] {
        show_file(place, times);
        return QString();
      };
    });
    return {};
  }

  using Times = std::map<std::uint32_t, sections::LineTimes>;

  void show_file(const SourcePlace& place, const Times& times) {
    const std::string& file = place.file;
    const Trace& trace = session().run_report()->trace();
    const auto recorded = std::ranges::find(trace.sources, file, &SourceFile::path);
    QStringList candidates{QDir(qt(trace.info.folder)).filePath(qt(file))};
    for (const QString& folder : QStringList{QFileInfo(session().capture()->path).path()} + folders_) {
      candidates.append(folder + "/" + qt(file_name(file)));
    }
    const std::optional<SourceText> source =
        read_source(candidates, recorded == trace.sources.end() ? nullptr : &*recorded);

    const QStringList kept = source ? QStringList() : kept_lines(trace, file);
    const bool troubled = source ? source->changed : kept.empty();
    problem_->setText(
        !source ? plain(file) + " is not on this machine, or cannot be read."
                : source->path + " has changed since the recording, so the marks may be on the wrong lines.");
    path_->setText(!source ? plain(file_name(file)) + ": the lines kept in the capture"
                   : recorded == trace.sources.end()
                       ? source->path + " (the capture cannot tell if it has changed)"
                       : source->path);
    path_->setVisible(!troubled);
    problem_->setVisible(troubled);
    locate_->setVisible(!source || troubled);
    text_->clear();
    show_lines(source ? QString::fromUtf8(source->bytes).remove('\r').split('\n') : kept, place, times,
               !source);
  }

  using Notes = std::map<std::uint32_t, std::vector<std::pair<QString, Verdict>>>;

  Notes notes_on(const std::string& file) const {
    Notes notes;
    const Analysis& analysis = *session().analysis();
    const auto process_of = [&analysis](const Stopwatch& one) {
      return analysis.trace->threads[analysis.readings[one.typical].thread].process;
    };
    for (const Stopwatch& stopwatch : analysis.stopwatches) {
      if ((stopwatch.confidence == Confidence::low || stopwatch.owner == Owner::library) &&
          &stopwatch != session().stopwatch())
        continue;
      if (session().stopwatch() != nullptr && process_of(stopwatch) != process_of(*session().stopwatch()))
        continue;
      if (stopwatch.timed_start.file == file) {
        auto& marks = notes[stopwatch.timed_start.line];
        const std::pair<QString, Verdict> start("start", stopwatch.verdict);
        if (std::ranges::find(marks, start) == marks.end()) marks.push_back(start);
      }
      if (stopwatch.timed_stop.file != file) continue;
      const Reading& typical = analysis.readings[stopwatch.typical];
      QString note = formatted("stop: {}, read {}", name_of(stopwatch.verdict),
                               typical.failed ? "failed" : format_duration(typical.value));
      if (!stopwatch.findings.empty()) note += formatted(" ({})", stopwatch.findings.front().id);
      notes[stopwatch.timed_stop.line].emplace_back(note, stopwatch.verdict);
    }
    return notes;
  }

  static void insert_gutter(QTextCursor& cursor, const Times& times, qsizetype line) {
    const auto found = times.find(line);
    const sections::LineTimes own = found == times.end() ? sections::LineTimes{} : found->second;
    for (const auto& [time, tone] : {std::pair(own.gpu, tone_of(Verdict::sound)),
                                     {own.wait, tone::neutral},
                                     {own.idle, tone_of(Verdict::wrong)}}) {
      QTextCharFormat format;
      format.setForeground(theme()(tone));
      cursor.insertText((time > 0ns ? qt(time) : "").rightJustified(gutter_column), format);
    }
  }

  void show_lines(const QStringList& lines, const SourcePlace& place, const Times& times, bool is_sparse) {
    const Stopwatch* stopwatch = session().source() ? nullptr : session().stopwatch();
    const qsizetype start = place.line;
    const qsizetype stop =
        stopwatch != nullptr && stopwatch->timed_stop.file == place.file ? stopwatch->timed_stop.line : start;
    const auto [from, to] = std::minmax(start, stop);
    Notes notes = notes_on(place.file);
    heading_->setVisible(!times.empty());
    QTextCharFormat number;
    number.setForeground(theme().muted);
    QList<int> marked;
    QTextCursor cursor(text_->document());
    cursor.beginEditBlock();
    for (qsizetype line = std::max<qsizetype>(1, from - context_lines);
         line <= std::min(lines.size(), to + context_lines); ++line) {
      if (is_sparse && lines[line - 1].isEmpty()) {
        if (line > 1 && !lines[line - 2].isEmpty()) cursor.insertBlock();
        continue;
      }
      if (from <= line && line <= to) marked.append(cursor.blockNumber());
      if (!times.empty()) insert_gutter(cursor, times, line);
      cursor.insertText(formatted("{:6}  ", line), number);
      cursor.insertText(lines[line - 1], {});
      for (const auto& [note, verdict] : notes[line]) {
        QTextCharFormat mark;
        mark.setForeground(theme()(tone_of(verdict)));
        mark.setFontWeight(QFont::Bold);
        cursor.insertText("   ◄ " + note, mark);
      }
      cursor.insertBlock();
    }
    cursor.endEditBlock();
    QList<QTextEdit::ExtraSelection> shades;
    for (const int block : marked) {
      QTextEdit::ExtraSelection shade{QTextCursor(text_->document()->findBlockByNumber(block))};
      shade.format.setBackground(stopwatch != nullptr
                                     ? mixed(theme().surface, theme()(tone_of(stopwatch->verdict)), 0.1)
                                     : theme().selection);
      shade.format.setProperty(QTextFormat::FullWidthSelection, true);
      shades.append(shade);
    }
    text_->setExtraSelections(shades);
    text_->setTextCursor(QTextCursor(text_->document()->findBlockByNumber(marked.value(0))));
    // The text has its scroll range only once it has been laid out, so this holds until the user scrolls.
    QScrollBar* bar = text_->verticalScrollBar();
    const auto scroll = [bar, top = marked.value(0) - 3] { bar->setValue(top); };
    bar->disconnect(this);
    connect(bar, &QScrollBar::rangeChanged, this, scroll);
    connect(bar, &QScrollBar::actionTriggered, this, [this, bar] { bar->disconnect(this); });
    scroll();
  }

  static constexpr int gutter_column = 10;
  QLabel* heading_ = make_label(QString("GPU").rightJustified(gutter_column) +
                                    QString("Waiting").rightJustified(gutter_column) +
                                    QString("GPU idle").rightJustified(gutter_column) + "  Line",
                                "hint");
  QStringList folders_;
  QLabel* path_ = make_label({}, "hint");
  QLabel* problem_ = named(make_label({}, "problem"), "Source note");
  QPushButton* locate_ = nullptr;
  QPlainTextEdit* text_ = named(new QPlainTextEdit, "Source text");
};

}  // namespace

Panel* make_source_panel(Session& session, const QString& examples) {
  return new SourcePanel(session, examples);
}

}  // namespace truelap::views
