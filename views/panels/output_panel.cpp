#include <QTextBrowser>

#include "core/wording/figures.h"
#include "core/wording/stopwatches.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

/// Laying out more than this would hold up the window. The first and last halves are shown.
constexpr std::size_t most_output_shown = 200'000;

class OutputPanel : public Panel {
 public:
  explicit OutputPanel(Session& session) : Panel(session, "Output", &Session::contents_changed) {
    text_->setOpenLinks(false);
    text_->setFrameShape(QFrame::NoFrame);
    text_->setLineWrapMode(QTextEdit::NoWrap);
    text_->setFont(code_font());
    text_->document()->setDocumentMargin(10);
    set_body(column_of({text_}));
    connect(text_, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& link) { follow(link.fragment().toUInt()); });
  }

 private:
  QString refresh() override {
    const std::string& output = session().analysis()->output;
    if (output.empty()) return "The capture holds no output from the program.";
    text_->clear();
    traced_.clear();
    QTextCursor cursor(text_->document());
    cursor.beginEditBlock();
    if (output.size() <= most_output_shown) {
      insert(cursor, 0, output.size());
    } else {
      insert(cursor, 0, most_output_shown / 2);
      QTextCharFormat remark;
      remark.setForeground(theme().muted);
      cursor.insertText(
          formatted("\n[{} left out]\n", counted(output.size() - most_output_shown, "byte", "bytes")),
          remark);
      insert(cursor, output.size() - most_output_shown / 2, output.size());
    }
    cursor.endEditBlock();
    text_->moveCursor(QTextCursor::Start);
    return {};
  }

  /// A number of the output that is traced to readings.
  struct Traced {
    std::size_t offset = 0;
    std::size_t length = 0;
    StopwatchId stopwatch = 0;
    ReadingId reading = no_id;
    std::string explanation;
    std::optional<double> corrected;
  };

  void add_traced(std::size_t from, std::size_t to) {
    const Analysis& analysis = *session().analysis();
    std::map<std::size_t, Traced> found;
    for (const PrintedNumber& number : analysis.printed) {
      if (number.offset >= from && number.offset + number.length <= to)
        found[number.offset] = {number.offset, number.length, number.stopwatch, number.reading,
                                wording::derivation_of(analysis, number)};
    }
    for (const truelap::Figure& figure : analysis.figures) {
      const numbers::OutputNumber& number = figure.number;
      if (number.offset < from || number.offset + number.length > to) continue;
      const bool is_of_one =
          figure.of.statistic == Statistic::reading && figure.of.series == figure.stopwatch;
      found[number.offset] = {
          number.offset,
          number.length,
          figure.stopwatch,
          is_of_one ? analysis.stopwatches[figure.stopwatch].readings[figure.of.first] : no_id,
          figure.flaw == figures::Flaw::none ? wording::derivation_of(analysis, figure)
                                             : wording::flaw_in_words(figure),
          figure.corrected};
    }
    for (auto& one : found) traced_.push_back(std::move(one.second));
  }

  void insert(QTextCursor& cursor, std::size_t from, std::size_t to) {
    const Analysis& analysis = *session().analysis();
    const auto take = [&](std::size_t end) {
      const std::size_t start = std::exchange(from, std::max(from, end));
      return without_terminal_codes(qt(std::string_view(analysis.output).substr(start, from - start)));
    };
    std::size_t index = traced_.size();
    for (add_traced(from, to); index < traced_.size(); ++index) {
      const Traced& number = traced_[index];
      cursor.insertText(take(number.offset), {});
      const Stopwatch& stopwatch = analysis.stopwatches[number.stopwatch];
      const QColor colour = theme()(tone_of(stopwatch.verdict));
      QTextCharFormat link;
      link.setAnchor(true);
      link.setAnchorHref(formatted("#{}", index));
      link.setFontUnderline(true);
      link.setFontWeight(QFont::Bold);
      link.setForeground(colour);
      link.setBackground(mixed(theme().surface, colour, 0.12));
      link.setToolTip(plain_tooltip(
          formatted("{} ({}): {}", stopwatch.place, name_of(stopwatch.verdict), number.explanation)));
      cursor.insertText(take(number.offset + number.length), link);
      if (number.corrected) {
        QTextCharFormat correction;
        correction.setForeground(theme()(tone_of(Verdict::sound)));
        correction.setFontWeight(QFont::Bold);
        cursor.insertText(qt(" [should be " + format_figure(*number.corrected) + "]"), correction);
      }
      const std::size_t line_end = std::min(analysis.output.find_first_of("\r\n", from), to);
      if (index + 1 < traced_.size() && traced_[index + 1].offset < line_end) continue;
      cursor.insertText(take(line_end), {});
      QTextCharFormat remark;
      remark.setForeground(theme().muted);
      cursor.insertText(formatted("    ◄ {}, {}", printable(wording::place_in_words(stopwatch)),
                                  name_of(stopwatch.verdict)),
                        remark);
    }
    cursor.insertText(take(to), {});
  }

  void follow(std::size_t index) {
    const Traced number = traced_.at(index);
    if (number.reading != no_id) {
      session().select_reading(number.reading);
    } else {
      session().choose_readings(session().analysis()->stopwatches[number.stopwatch].readings);
    }
  }

  std::vector<Traced> traced_;
  QTextBrowser* text_ = named(new QTextBrowser, "Program output");
};

}  // namespace

Panel* make_output_panel(Session& session) {
  return new OutputPanel(session);
}

}  // namespace truelap::views
