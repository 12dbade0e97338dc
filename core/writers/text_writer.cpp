#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "core/writers/writers.h"

namespace truelap::writers {
namespace {

using namespace document;

constexpr std::size_t line_width = 110;
/// The longest badge and two spaces.
constexpr std::size_t badge_width = 9;

/// Counts UTF-8 characters, so that "µs" lines up.
std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

class TextPage {
 public:
  TextPage(std::ostream& out, bool colour) : out_(out), colour_(colour) {}

  void write(const Document& document) {
    if (!document.headline.empty()) line(styled("1", printable(document.headline)));
    is_fresh_ = true;
    for (const Block& block : document.blocks) std::visit(*this, block);
  }

  void operator()(const Paragraph& paragraph) {
    if (margin_.empty() && paragraph.lead.empty()) space();
    const std::string lead = paragraph.lead.empty() ? "" : printable(paragraph.lead) + " ";
    wrap(margin_ + lead, margin_ + std::string(margin_.empty() ? lead.size() : 0, ' '), paragraph.text);
  }

  void operator()(const Callout& callout) {
    wrap(margin_ + "- ", margin_ + "  ",
         fmt::format("{}{}: {}", callout.id, callout.mood == Mood::neutral ? " (note)" : "", callout.text));
    if (!callout.fix.empty()) wrap(margin_ + "  ", margin_ + "  ", "Fix: " + callout.fix);
  }

  void operator()(const List& list) {
    if (!list.items.empty()) space();
    for (const std::string& item : list.items) wrap("  - ", "    ", item);
  }

  void operator()(const Table& table) {
    if (table.rows.empty()) return;
    // Long names go last, where they push nothing aside.
    std::vector<std::size_t> order(table.columns.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(),
                          [&](auto at) { return table.columns[at].kind != Column::wide_words; });
    std::vector<std::size_t> widths;
    for (const Column& column : table.columns) widths.push_back(width_of(printable(column.title)));
    for (const std::vector<Cell>& row : table.rows) {
      for (const std::size_t at : order) widths[at] = std::max(widths[at], width_of(printable(row[at].text)));
    }
    const auto write_row = [&](const auto& text_at) {
      std::string text = margin_.substr(0, badge_width - 2);
      for (const std::size_t at : order) {
        const std::string cell = printable(text_at(at));
        const std::string padding(widths[at] - width_of(cell), ' ');
        text.append("  ").append(table.columns[at].is_numeric() ? padding + cell : cell + padding);
      }
      line(text.substr(0, text.find_last_not_of(' ') + 1));
    };
    if (margin_.empty()) space();
    write_row([&](std::size_t at) { return table.columns[at].title; });
    for (const std::vector<Cell>& row : table.rows) write_row([&](std::size_t at) { return row[at].text; });
    if (!table.footnote.empty()) wrap(margin_ + "  ", margin_ + "  ", table.footnote);
  }

  void operator()(const Section& section) {
    const std::string outer = margin_;
    if (section.badge) {
      constexpr std::array<const char*, 4> codes{"1;32", "1;37", "1;33", "1;31"};
      const std::string badge = fmt::format("{:<{}}", upper_case(section.badge->text), badge_width);
      out_ << '\n';
      line(styled(codes[static_cast<std::size_t>(section.badge->mood)], badge) + printable(section.title));
    } else if (depth_ > 0) {
      line("  " + printable(section.title));
    } else {
      space();
      line(printable(section.title));
      is_fresh_ = true;
    }
    if (section.badge || depth_ > 0) margin_.assign(badge_width, ' ');
    ++depth_;
    for (const Block& block : section.blocks) std::visit(*this, block);
    --depth_;
    margin_ = outer;
    is_fresh_ = false;
  }

  void operator()(const auto& /*chart*/) {}

 private:
  std::string styled(const char* code, const std::string& text) const {
    return colour_ ? fmt::format("\033[{}m{}\033[0m", code, text) : text;
  }

  void line(const std::string& text) {
    out_ << text << '\n';
    is_fresh_ = false;
  }

  void space() {
    if (!std::exchange(is_fresh_, true)) out_ << '\n';
  }

  void wrap(std::string text, const std::string& indent, const std::string& sentence) {
    std::istringstream words(printable(sentence));
    bool is_empty = true;
    for (std::string word; words >> word; is_empty = false) {
      if (!is_empty && text.size() + word.size() >= line_width) {
        line(std::exchange(text, indent));
      } else if (!is_empty) {
        text += ' ';
      }
      text += word;
    }
    line(text);
  }

  std::ostream& out_;
  bool colour_;
  bool is_fresh_ = true;  ///< Nothing stands since a heading or an empty line.
  int depth_ = 0;
  std::string margin_;
};

}  // namespace

void write_text(std::ostream& out, const document::Document& document, bool colour) {
  TextPage(out, colour).write(document);
}

}  // namespace truelap::writers
