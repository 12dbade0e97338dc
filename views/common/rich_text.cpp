#include "views/common/rich_text.h"

#include <QRegularExpression>
#include "views/common/qt_text.h"
#include "views/common/theme.h"

namespace truelap::views {
namespace {

constexpr std::array<const char*, 4> link_schemes{"stopwatch", "evidence", "source", "proof"};

std::string css(const QColor& colour) {
  return colour.name().toStdString();
}

std::string muted_html(const std::string& html) {
  return fmt::format("<span style='color:{}'>{}</span>", css(theme().muted), html);
}

std::string paragraph_html(const std::string& html, int space_above = 6) {
  return fmt::format("<p style='margin-top:{}px; margin-bottom:0'>{}</p>", space_above, html);
}

/// Sentences quote source lines in backticks.
std::string sentence_html(const std::string& text) {
  static const QRegularExpression quoted("`([^`]+)`");
  return qt(escaped(text)).replace(quoted, "<code>\\1</code>").toStdString();
}

std::string links_html(const std::vector<document::Link>& links) {
  std::string html;
  for (const document::Link& link : links) {
    // The one link that starts something looks like a button.
    const bool is_button = link.to == document::Link::To::proof;
    html += fmt::format(
        "<a href='{}:{}#{}' style='color:{}; white-space:nowrap; text-decoration:none{}'>{}</a> &nbsp; ",
        link_schemes[static_cast<std::size_t>(link.to)], link.index,
        QByteArray::fromStdString(link.file).toHex().toStdString(),
        css(is_button ? theme().surface : theme().accent),
        is_button ? "; font-weight:bold; background-color:" + css(theme().accent) : "",
        is_button ? "&nbsp;&nbsp;" + escaped(link.text) + "&nbsp;&nbsp;" : escaped(link.text));
  }
  return html;
}

struct RichText {
  std::string operator()(const document::Paragraph& paragraph) const {
    const std::string text = sentence_html(paragraph.text);
    return paragraph_html((paragraph.lead.empty() ? "" : "<b>" + escaped(paragraph.lead) + "</b> ") +
                          (paragraph.is_aside ? muted_html(text) : text) + " " + links_html(paragraph.links));
  }

  std::string operator()(const document::Callout& callout) const {
    std::string html = paragraph_html("<b>" + escaped(callout.title) + "</b>", 0) +
                       paragraph_html(muted_html(escaped(callout.id + ": " + callout.detail)), 0) +
                       paragraph_html(sentence_html(callout.text));
    if (!callout.fix.empty()) html += (*this)(document::Paragraph{callout.fix, "Fix:"});
    if (!callout.links.empty()) html += paragraph_html(links_html(callout.links));
    const QColor edge = theme()(tone_of(callout.mood));
    return fmt::format(
        "<table width='100%' cellspacing='0' style='margin-top:10px'><tr><td width='3' bgcolor='{}'></td>"
        "<td bgcolor='{}' style='padding:8px'>{}</td></tr></table>",
        css(edge), css(mixed(theme().surface, edge, 0.08)), html);
  }

  std::string operator()(const document::List& list) const {
    std::string html;
    for (const std::string& item : list.items) html += paragraph_html(sentence_html(item));
    return html;
  }

  /// The list of stopwatches beside it already has a badge's word and title.
  std::string operator()(const document::Section& section) const {
    const std::string heading =
        section.badge ? paragraph_html(fmt::format("<b style='color:{}; font-size:large'>{}</b>",
                                                   css(theme()(tone_of(section.badge->mood))),
                                                   escaped(section.badge->meaning)),
                                       0)
                      : paragraph_html("<b>" + escaped(section.title) + "</b>");
    return heading + of(section.blocks);
  }

  /// A list of facts. A larger table has a widget of its own.
  std::string operator()(const document::Table& table) const {
    if (table.columns.size() != 2) return {};
    std::string html = "<table style='margin-top:6px'>";
    for (const std::vector<document::Cell>& row : table.rows)
      html += fmt::format("<tr><td style='padding-right:12px'><nobr>{}</nobr></td><td>{}</td></tr>",
                          muted_html(escaped(row[0].text)), escaped(row[1].text));
    return html + "</table>";
  }

  std::string operator()(const auto& /*chart*/) const { return {}; }

  std::string of(const std::vector<document::Block>& blocks) const {
    std::string html;
    for (const document::Block& block : blocks) html += std::visit(*this, block);
    return html;
  }
};

}  // namespace

QString rich_text(const std::vector<document::Block>& blocks) {
  return qt(RichText().of(blocks));
}

document::Link link_of(const QUrl& anchor) {
  const auto kind =
      std::ranges::find(link_schemes, anchor.scheme(), [](const char* name) { return QString(name); }) -
      link_schemes.begin();
  return {{},
          static_cast<document::Link::To>(kind),
          anchor.path().toUInt(),
          QByteArray::fromHex(anchor.fragment().toLatin1()).toStdString()};
}

}  // namespace truelap::views
