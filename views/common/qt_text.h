#pragma once

#include <fmt/format.h>

#include <QRegularExpression>
#include <QString>
#include <string>
#include <string_view>

#include "core/model/text.h"

namespace truelap::views {

inline QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// For a label, which a control character from a capture would break.
inline QString plain(std::string_view text) {
  return qt(printable(text));
}

inline QString qt(Duration duration) {
  return qt(format_duration(duration));
}

/// Unlike a chain of QString::arg, this never takes a "%1" inside an argument for a placeholder.
template <class... Arguments>
QString formatted(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return qt(fmt::format(pattern, std::forward<Arguments>(arguments)...));
}

/// For any text from a capture that goes into rich text.
inline std::string escaped(std::string_view text) {
  return qt(text).toHtmlEscaped().toStdString();
}

/// Qt guesses whether a tooltip is rich text, so plain text has to be made rich to be shown as it is.
inline QString plain_tooltip(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

/// A program's output without the sequences that colour a terminal or move its cursor.
inline QString without_terminal_codes(QString text) {
  static const QRegularExpression codes(R"(\x1b\[[0-?]*[ -/]*[@-~])");
  return text.remove(codes);
}

}  // namespace truelap::views
