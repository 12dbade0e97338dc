#include "views/pages/launch_profile.h"

#include "core/model/error.h"
#include "views/common/qt_text.h"

namespace truelap::views {
namespace {

template <class Profile, class Visit>
void for_each_field(Profile& profile, Visit visit) {
  visit("program", profile.program);
  visit("arguments", profile.arguments);
  visit("folder", profile.folder);
  visit("environment", profile.environment);
  visit("output", profile.output);
  visit("options", profile.options);
  visit("more_options", profile.more_options);
  visit("host", profile.host);
  visit("remote_truelap", profile.remote_truelap);
}

}  // namespace

QVariantMap to_map(const LaunchProfile& profile) {
  QVariantMap map;
  for_each_field(profile, [&map](const char* key, const auto& value) { map[key] = value; });
  return map;
}

LaunchProfile profile_from(const QVariantMap& map) {
  LaunchProfile profile;
  for_each_field(profile, [&map]<class Value>(const char* key, Value& value) {
    value = map.value(key, value).template value<Value>();
  });
  return profile;
}

QStringList split_words(const QString& text) {
  QStringList words;
  bool in_word = false;
  QChar quote;
  for (qsizetype index = 0; index < text.size(); ++index) {
    const QChar letter = text[index];
    if (quote.isNull() && letter.unicode() < 128 && letter.isSpace()) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.append(QString(""));
    const bool escapes =
        letter == '\\' && index + 1 < text.size() &&
        (quote.isNull() || (quote == '"' && QStringView(u"\"\\$`").contains(text[index + 1])));
    if (escapes) {
      words.back() += text[++index];
    } else if (quote.isNull() && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (!quote.isNull() && letter == quote) {
      quote = {};
    } else {
      words.back() += letter;
    }
  }
  if (!quote.isNull()) throw Error(fmt::format("A quote is not closed in: {}", text.toStdString()));
  return words;
}

QString join_words(const QStringList& words) {
  static const QRegularExpression plain(R"(\A[A-Za-z0-9_@%+:,./-][A-Za-z0-9_@%+=:,./-]*\z)");
  QStringList quoted;
  for (QString word : words)
    quoted.append(plain.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'");
  return quoted.join(' ');
}

QStringList environment_of(const LaunchProfile& profile) {
  static const QRegularExpression setting(R"(\A[A-Za-z_][A-Za-z0-9_]*=)");
  QStringList settings;
  for (const QString& line : profile.environment.split('\n')) {
    const QString text = line.trimmed();
    if (text.isEmpty()) continue;
    if (!setting.match(text).hasMatch()) {
      throw Error(
          fmt::format("The environment has the line \"{}\". Write each as NAME=value.", text.toStdString()));
    }
    settings.append(text);
  }
  return settings;
}

QStringList record_arguments(const LaunchProfile& profile) {
  if (profile.program.isEmpty()) throw Error("Name the program to record.");
  if (profile.verifies) return QStringList{"--", profile.program} + split_words(profile.arguments);
  QStringList arguments;
  for (const RecordOption& option : record_options) {
    if (!profile.options.contains(option.name)) continue;
    arguments << option.name +
                     (option.kind == RecordOption::flag ? "" : "=" + profile.options[option.name].toString());
  }
  return arguments << split_words(profile.more_options) << "--" << profile.program
                   << split_words(profile.arguments);
}

}  // namespace truelap::views
