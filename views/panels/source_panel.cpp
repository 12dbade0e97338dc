#include <zlib.h>

#include <QDir>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTextBlock>
#include <QTimer>
#include <map>

#include "views/common/qt_text.h"
#include "views/common/widgets.h"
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

class SourcePanel : public Panel {
 public:
  SourcePanel(Session& session, const QString& examples)
      : Panel(session, "Source", &Session::stopwatch_changed), folders_{examples, examples + "/findings"} {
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
    set_body(column_of({row_of({{path_, 1}, {problem_, 1}, locate_}, 8, control_margins), text_}));
  }

 private:
  QString refresh() override {
    const Stopwatch* stopwatch = session().stopwatch();
    if (stopwatch == nullptr) return no_stopwatch_hint;
    const std::string& file = stopwatch->timed_start.file;
    if (file.empty())
      return "The capture has no source lines for this stopwatch. For a compiled program, build with -g and "
             "record again.";
    const Trace& trace = session().run_report()->trace();
    const auto recorded = std::ranges::find(trace.sources, file, &SourceFile::path);
    QStringList candidates{QDir(qt(trace.info.folder)).filePath(qt(file))};
    for (const QString& folder : QStringList{QFileInfo(session().capture()->path).path()} + folders_) {
      candidates.append(folder + "/" + qt(file_name(file)));
    }
    const std::optional<SourceText> source =
        read_source(candidates, recorded == trace.sources.end() ? nullptr : &*recorded);

    const bool troubled = !source || source->changed;
    problem_->setText(
        !source
            ? plain(file) + " is not on this machine, or cannot be read. A capture does not keep source text."
            : source->path + " has changed since the recording, so the marks may be on the wrong lines.");
    path_->setText(!source ? ""
                   : recorded == trace.sources.end()
                       ? source->path + " (the capture cannot tell if it has changed)"
                       : source->path);
    path_->setVisible(!troubled);
    problem_->setVisible(troubled);
    locate_->setVisible(troubled);
    text_->clear();
    if (source) show_lines(QString::fromUtf8(source->bytes).remove('\r').split('\n'), *stopwatch);
    return {};
  }

  using Notes = std::map<std::uint32_t, std::vector<std::pair<QString, Verdict>>>;

  Notes notes_on(const std::string& file) const {
    Notes notes;
    const Analysis& analysis = *session().analysis();
    for (const Stopwatch& stopwatch : analysis.stopwatches) {
      if (stopwatch.confidence == Confidence::low && &stopwatch != session().stopwatch()) continue;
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

  void show_lines(const QStringList& lines, const Stopwatch& stopwatch) {
    const qsizetype start = stopwatch.timed_start.line;
    const qsizetype stop =
        stopwatch.timed_stop.file == stopwatch.timed_start.file ? stopwatch.timed_stop.line : start;
    const qsizetype first = std::max<qsizetype>(1, std::min(start, stop) - context_lines);
    const qsizetype last = std::min(lines.size(), std::max(start, stop) + context_lines);
    Notes notes = notes_on(stopwatch.timed_start.file);
    QList<QTextEdit::ExtraSelection> timed;
    QTextCharFormat number;
    number.setForeground(theme().muted);
    QTextCursor cursor(text_->document());
    cursor.beginEditBlock();
    for (qsizetype line = first; line <= last; ++line) {
      cursor.insertText(formatted("{:5}  ", line), number);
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
    for (qsizetype line = std::min(start, stop); line <= std::min(last, std::max(start, stop)); ++line) {
      QTextEdit::ExtraSelection shade{
          QTextCursor(text_->document()->findBlockByNumber(static_cast<int>(line - first)))};
      shade.format.setBackground(mixed(theme().surface, theme()(tone_of(stopwatch.verdict)), 0.1));
      shade.format.setProperty(QTextFormat::FullWidthSelection, true);
      timed.append(shade);
    }
    text_->setExtraSelections(timed);
    // The text has no scroll range until it has been laid out.
    const auto top = static_cast<int>(std::min(start, stop) - first - 3);
    QTimer::singleShot(0, this, [this, top] { text_->verticalScrollBar()->setValue(top); });
  }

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
