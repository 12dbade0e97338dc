#include "core/wording/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/findings/catalogue.h"
#include "core/model/text.h"
#include "core/wording/phrases.h"

namespace truelap::wording {
namespace {

using findings::Clause;
using findings::FactValue;

/// Kernel names run to thousands of letters, and a sentence must still be read.
constexpr std::size_t longest_name = 40;

/// Takes what precedes `mark` off the front of `text`, with the mark.
std::string_view take_until(std::string_view& text, char mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

struct Styled {
  std::string_view style;

  std::string operator()(Duration size) const {
    if (style == "unit") return std::string(numbers::unit_name(size));
    return style == "ns" ? counted(ns(size), "ns", "ns") : format_duration(size);
  }
  std::string operator()(std::int64_t count) const {
    if (style == "error") return error_text(count);
    if (style == "B") return format_amount(static_cast<double>(count), style);
    if (style == "throttling") return work::describe_throttling(count);
    std::string_view many = style;
    const std::string_view one = take_until(many, '|');
    return style.empty() ? std::to_string(count) : counted(count, one, many);
  }
  std::string operator()(double measure) const {
    if (style == "%") return fmt::format("{:.0f}%", 100 * measure);
    if (style == ".%") return format_figure(100 * measure, 2) + "%";
    if (style == "x") return format_figure(measure, 3);
    return style.empty() ? fmt::format("{:.0f}", measure) : format_amount(measure, style);
  }
  std::string operator()(bool /*flag*/) const { return {}; }
  std::string operator()(const std::string& text) const {
    return style == "short" ? shortened(text, longest_name) : text;
  }
  std::string operator()(const Location& site) const { return site.text(); }
  std::string operator()(const Stream& stream) const {
    if (stream.kind == StreamKind::legacy) return "the default stream";
    const char* kind = stream.kind == StreamKind::non_blocking ? "non-blocking "
                       : stream.kind == StreamKind::per_thread ? "per-thread "
                                                               : "";
    return fmt::format("{}stream {}", kind, stream.number);
  }
};

class Teller {
 public:
  Teller(const Finding& finding, Phrases phrases) : finding_(finding), phrases_(std::move(phrases)) {}

  Told tell() const {
    const findings::Entry& entry = *findings::entry_named(finding_.id);
    Told told;
    for (const Clause& clause : entry.message) {
      const std::optional<std::string> text = text_of(clause);
      if (!text) continue;
      const bool opens = told.message.empty() && !text->empty() && !clause.text.starts_with("{timer}");
      told.message += opens ? upper_case(text->substr(0, 1)) + text->substr(1) : *text;
    }
    for (const Clause& clause : entry.fix) {
      if (told.fix.empty()) told.fix = text_of(clause).value_or("");
    }
    return told;
  }

 private:
  const FactValue* find(std::string_view name) const {
    if (const FactValue* fact = finding_.fact(name)) return fact;
    const auto phrase = phrases_.find(name);
    return phrase == phrases_.end() ? nullptr : &phrase->second;
  }

  bool holds(std::string_view condition) const {
    if (condition.starts_with('!')) return !holds(condition.substr(1));
    const FactValue* value = find(take_until(condition, '='));
    if (value == nullptr) return false;
    if (!condition.empty()) return std::visit(Styled{}, *value) == condition;
    return !std::holds_alternative<bool>(*value) || std::get<bool>(*value);
  }

  std::optional<std::string> text_of(Clause clause) const {
    while (!clause.when.empty()) {
      if (!holds(take_until(clause.when, ' '))) return std::nullopt;
    }
    std::string text(take_until(clause.text, '{'));
    while (!clause.text.empty()) {
      std::string_view slot = take_until(clause.text, '}');
      const FactValue* value = find(take_until(slot, ':'));
      if (value == nullptr) return std::nullopt;
      text += std::visit(Styled{slot}, *value);
      text += take_until(clause.text, '{');
    }
    return text;
  }

  const Finding& finding_;
  Phrases phrases_;
};

}  // namespace

Told tell(const Analysis& analysis, const Stopwatch& stopwatch, const Finding& finding) {
  Told told = Teller(finding, phrases_of(analysis, stopwatch, finding)).tell();
  // The summary has just named the group that stands for the stopwatch.
  if (finding.group != no_id && stopwatch.groups[finding.group].typical != stopwatch.typical)
    told.message = stopwatch.groups[finding.group].label + ": " + told.message;
  return told;
}

Told tell(const report::RunReport& run, StopwatchId stopwatch, const Finding& finding) {
  if (findings::entry_named(finding.id)->detect == nullptr) return tell(finding, run.modes.at(stopwatch));
  return tell(run.analysis, run.analysis.stopwatches[stopwatch], finding);
}

Told tell(const Finding& finding, const std::vector<runs::Mode>& modes) {
  return Teller(finding, phrases_of(modes)).tell();
}

std::string_view title_of(const Finding& finding) {
  return findings::entry_named(finding.id)->title;
}

}  // namespace truelap::wording
