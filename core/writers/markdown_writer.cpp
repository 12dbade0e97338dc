#include <fmt/format.h>

#include "core/writers/escape.h"
#include "core/writers/writers.h"

namespace truelap::writers {
namespace {

using namespace document;

class MarkdownPage {
 public:
  explicit MarkdownPage(std::ostream& out) : out_(out) {}

  void write(const Document& document) {
    if (document.title.empty()) {
      // It goes under the headings of a pull request's comment.
      level_ = 3;
      if (!document.headline.empty()) heading(document.headline);
    } else {
      heading(document.title);
      (*this)(Paragraph{.lead = document.headline});
      level_ = 2;
    }
    for (const Block& block : document.blocks) std::visit(*this, block);
  }

  void operator()(const Paragraph& paragraph) {
    begin_block();
    if (!paragraph.lead.empty())
      out_ << "**" << markdown_text(paragraph.lead) << (paragraph.text.empty() ? "**" : "** ");
    out_ << markdown_text(paragraph.text) << '\n';
  }

  void operator()(const Callout& callout) {
    (*this)(Paragraph{callout.text, fmt::format("{} ({}):", callout.id, callout.detail)});
    if (!callout.fix.empty()) (*this)(Paragraph{callout.fix, "Fix:"});
  }

  void operator()(const List& list) {
    if (!list.items.empty()) begin_block();
    for (const std::string& item : list.items) out_ << "- " << markdown_text(item) << '\n';
  }

  void operator()(const Table& table) {
    if (table.rows.empty()) return;
    if (!table.title.empty()) heading(table.title);
    begin_block();
    for (const Column& column : table.columns) out_ << "| " << markdown_text(column.title) << ' ';
    out_ << "|\n";
    for (const Column& column : table.columns) out_ << (column.is_numeric() ? "|--:" : "|---");
    out_ << "|\n";
    for (const std::vector<Cell>& row : table.rows) {
      for (const Cell& cell : row) out_ << "| " << markdown_text(cell.text) << ' ';
      out_ << "|\n";
    }
    if (!table.footnote.empty()) (*this)(Paragraph{table.footnote});
  }

  void operator()(const Section& section) {
    heading(section.badge ? upper_case(section.badge->text) + ": " + section.title : section.title);
    ++level_;
    for (const Block& block : section.blocks) std::visit(*this, block);
    --level_;
  }

  void operator()(const auto& /*chart*/) {}

 private:
  void begin_block() {
    if (!std::exchange(is_first_, false)) out_ << '\n';
  }

  void heading(const std::string& text) {
    begin_block();
    out_ << std::string(level_, '#') << ' ' << markdown_text(text) << '\n';
  }

  std::ostream& out_;
  int level_ = 1;
  bool is_first_ = true;
};

}  // namespace

void write_markdown(std::ostream& out, const document::Document& document) {
  MarkdownPage(out).write(document);
}

}  // namespace truelap::writers
