#include <QTextBrowser>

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

  void insert(QTextCursor& cursor, std::size_t from, std::size_t to) const {
    const Analysis& analysis = *session().analysis();
    const auto take = [&](std::size_t end) {
      const std::size_t start = std::exchange(from, end);
      return without_terminal_codes(qt(std::string_view(analysis.output).substr(start, end - start)));
    };
    for (std::size_t index = 0; index < analysis.printed.size(); ++index) {
      const PrintedNumber& number = analysis.printed[index];
      if (number.offset < from || number.offset + number.length > to) continue;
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
      link.setToolTip(plain_tooltip(formatted("{} ({}): {}", stopwatch.place, name_of(stopwatch.verdict),
                                              wording::derivation_of(analysis, number))));
      cursor.insertText(take(number.offset + number.length), link);
      const std::size_t line_end = std::min(analysis.output.find_first_of("\r\n", from), to);
      if (index + 1 < analysis.printed.size() && analysis.printed[index + 1].offset < line_end) continue;
      cursor.insertText(take(line_end), {});
      QTextCharFormat remark;
      remark.setForeground(theme().muted);
      cursor.insertText(formatted("    ◄ {}, {}", printable(stopwatch.place), name_of(stopwatch.verdict)),
                        remark);
    }
    cursor.insertText(take(to), {});
  }

  void follow(std::size_t index) {
    const Analysis& analysis = *session().analysis();
    const PrintedNumber& number = analysis.printed[index];
    if (number.reading != no_id) {
      session().select_reading(number.reading);
    } else {
      session().choose_readings(analysis.stopwatches[number.stopwatch].readings);
    }
  }

  QTextBrowser* text_ = named(new QTextBrowser, "Program output");
};

}  // namespace

Panel* make_output_panel(Session& session) {
  return new OutputPanel(session);
}

}  // namespace truelap::views
