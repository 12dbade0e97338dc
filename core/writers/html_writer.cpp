#include <fmt/format.h>

#include "core/writers/escape.h"
#include "core/writers/svg_charts.h"
#include "core/writers/writers.h"

namespace truelap::writers {
namespace {

using namespace document;

// An element with a tone sets --light and --dark, and is drawn in --tone.
constexpr const char* html_style = R"(
:root { color-scheme: light dark; --ink: #1c2330; --soft: #5b6575; --line: #d9dde4; --paper: #fff; }
[style] { --tone: var(--light); }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ee; --soft: #9aa4b3; --line: #39414e; --paper: #171b22; }
  [style] { --tone: var(--dark); }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 960px;
       margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
h2 { margin-top: 1.6em; font-size: 1.25em; }
h3 { margin: 2em 0 .4em; padding-top: 1em; border-top: 1px solid var(--line); font-size: 1.05em; }
p { margin: .5em 0; }
table { border-collapse: collapse; width: 100%; margin: 1em 0; font-size: .93em; }
th, td { padding: .25em .6em; border-bottom: 1px solid var(--line); text-align: left; overflow-wrap: normal; }
td.long { overflow-wrap: anywhere; }
th, figcaption, small, .aside { color: var(--soft); }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.badge { color: var(--paper); background: var(--tone); border-radius: 4px; padding: .1em .5em; margin-right: .5em; }
.swatch { display: inline-block; width: .75em; height: .75em; margin-right: .5em; background: var(--tone); }
.callout { border-left: 3px solid var(--tone); padding-left: .8em; margin: .8em 0; }
figure { display: inline-block; margin: .8em 0 0; max-width: 100%; vertical-align: top; break-inside: avoid; }
figcaption { font-size: .87em; width: 0; min-width: 100%; }
svg { display: block; max-width: 100%; height: auto; font-size: 12px; }
svg text { fill: var(--soft); }
svg .rule { stroke: var(--line); }
)";

class HtmlPage {
 public:
  explicit HtmlPage(std::ostream& out) : out_(out) {}

  void operator()(const Paragraph& paragraph) {
    out_ << (paragraph.is_aside ? "<p class=\"aside\">" : "<p>")
         << (paragraph.lead.empty() ? "" : "<strong>" + html_text(paragraph.lead) + "</strong> ")
         << html_text(paragraph.text) << "</p>\n";
  }

  void operator()(const Callout& callout) {
    out_ << fmt::format("<div class=\"callout\" {}><p><strong>{}</strong> <small>{}, {}</small></p>\n",
                        tone_attribute(tone_of(callout.mood)), html_text(callout.title),
                        html_text(callout.id), html_text(callout.detail));
    (*this)(Paragraph{callout.text});
    if (!callout.fix.empty()) (*this)(Paragraph{callout.fix, "Fix:"});
    out_ << "</div>\n";
  }

  void operator()(const List& list) {
    out_ << "<ul>\n";
    for (const std::string& item : list.items) out_ << "<li>" << html_text(item) << "</li>\n";
    out_ << "</ul>\n";
  }

  void operator()(const Table& table) {
    if (table.rows.empty()) return;
    if (!table.title.empty()) heading(html_text(table.title));
    out_ << "<table>\n<tr>";
    for (const Column& column : table.columns) cell("th", column, column.title);
    for (const std::vector<Cell>& row : table.rows) {
      out_ << "</tr>\n<tr>";
      for (std::size_t at = 0; at < row.size(); ++at) cell("td", table.columns[at], row[at]);
    }
    out_ << "</tr>\n</table>\n";
    if (!table.footnote.empty()) (*this)(Paragraph{.text = table.footnote, .is_aside = true});
  }

  void operator()(const Section& section) {
    const std::string badge = !section.badge ? ""
                                             : fmt::format("<span class=\"badge\" {}>{}</span> ",
                                                           tone_attribute(tone_of(section.badge->mood)),
                                                           html_text(upper_case(section.badge->text)));
    heading(badge + html_text(section.title));
    ++level_;
    for (const Block& block : section.blocks) std::visit(*this, block);
    --level_;
  }

  void operator()(const auto& chart) { out_ << svg_figure(chart); }

 private:
  void heading(const std::string& html) { out_ << fmt::format("<h{0}>{1}</h{0}>\n", level_, html); }

  void cell(std::string_view tag, const Column& column, const Cell& content) {
    const char* style = column.is_numeric()                 ? " class=\"number\""
                        : column.kind == Column::wide_words ? " class=\"long\""
                                                            : "";
    const std::string swatch =
        content.swatch ? fmt::format("<span class=\"swatch\" {}></span>", tone_attribute(*content.swatch))
                       : "";
    out_ << fmt::format("<{0}{1}>{2}{3}</{0}>", tag, style, swatch, html_text(content.text));
  }

  std::ostream& out_;
  int level_ = 2;
};

}  // namespace

void write_html(std::ostream& out, const document::Document& document) {
  out << "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
         "'unsafe-inline'\">\n"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      << "<title>Truelap: " << html_text(document.headline) << "</title>\n<style>" << html_style
      << "</style>\n</head>\n<body>\n"
      << chart_patterns << "<h1>" << html_text(document.title) << "</h1>\n";
  HtmlPage page(out);
  page(Paragraph{.lead = document.headline});
  for (const Block& block : document.blocks) std::visit(page, block);
  out << "</body>\n</html>\n";
}

}  // namespace truelap::writers
