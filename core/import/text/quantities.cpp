#include "core/import/text/quantities.h"

#include <fmt/format.h>

#include "core/import/text/strings.h"
#include "core/model/error.h"

namespace truelap::importers {
namespace {

/// A printed unit is `factor` x 10^`power` of `base`.
struct UnitScale {
  std::string base;
  int power = 0;
  double factor = 1;
};

UnitScale simple_unit(std::string_view unit) {
  constexpr std::pair<std::string_view, int> times[] = {{"n", 0}, {"u", 3}, {"µ", 3},
                                                        {"μ", 3}, {"m", 6}, {"", 9}};
  const std::string lower = lower_case(unit);
  for (const auto& [prefix, power] : times) {
    if (!lower.starts_with(prefix)) continue;
    const std::string_view rest = std::string_view(lower).substr(prefix.size());
    if (rest == "s" || rest == "second") return {"ns", power};
  }
  const std::size_t prefix =
      lower.empty() ? std::string_view::npos : std::string_view("kmgtp").find(lower[0]);
  const int steps = prefix == std::string_view::npos ? 0 : static_cast<int>(prefix) + 1;
  const std::string_view rest = std::string_view(lower).substr(steps > 0 ? 1 : 0);
  if (rest == "hz") return {"Hz", 3 * steps};
  if (rest == "byte" || rest == "cycle" || rest == "inst") return {std::string(rest), 3 * steps};
  // nvprof's "KB" is 1,024 bytes; Nsight Compute's "Kbyte" is 1,000.
  if (rest == "b" || rest == "ibyte")
    return {"byte", 0, static_cast<double>(std::int64_t{1} << (10 * steps))};
  return {std::string(unit)};
}

UnitScale scale_of(std::string_view unit) {
  const std::size_t slash = unit.find('/');
  UnitScale scale = simple_unit(unit.substr(0, slash));
  if (slash == std::string_view::npos) return scale;
  const UnitScale per = simple_unit(unit.substr(slash + 1));
  if (per.base == "ns") {
    scale.power += 9 - per.power;
    scale.base = scale.base == "cycle" ? "Hz" : scale.base + "/s";
  } else {
    scale.base += unit.substr(slash);
  }
  return scale;
}

/// "4.6013" and "GB/s" of "4.6013GB/s".
std::pair<std::string_view, std::string_view> split_suffix(std::string_view text) {
  const std::size_t end = text.find_last_of("0123456789") + 1;
  return {text.substr(0, end), trimmed(text.substr(end))};
}

}  // namespace

void NumberReader::observe(std::string_view text) {
  text = split_suffix(text).first;
  if (text.find_first_of(".,") == std::string_view::npos) return;
  const bool with_point = parse_decimal(text, '.').has_value();
  if (with_point == parse_decimal(text, ',').has_value()) return;
  const char mark = with_point ? '.' : ',';
  if (mark_ && mark_ != mark) {
    throw Error(
        fmt::format("the numbers {} and {} have different decimal marks, so a spreadsheet may have "
                    "changed values; use the file as the profiler wrote it",
                    evidence_, text));
  }
  if (!mark_) evidence_ = text;
  mark_ = mark;
}

std::optional<Decimal> NumberReader::read(std::string_view text) const {
  const std::optional<Decimal> number = parse_decimal(text, mark_.value_or('.'));
  if (mark_ || !number || text.find_first_of(".,") == std::string_view::npos) return number;
  // Profilers never print three decimals only, so a lone "229.440" may well be German for 229440.
  if (assumed_ && !contains(text, std::string_view(&*assumed_, 1))) return parse_decimal(text, *assumed_);
  throw Error(
      fmt::format("nothing in the file tells whether the mark in {} is a decimal mark or groups "
                  "thousands; run the profiler with LC_ALL=C, or save numbers ungrouped",
                  text));
}

std::uint64_t NumberReader::count(std::string_view text) const {
  const std::optional<Decimal> number = read(text);
  const std::int64_t value = number ? number->integer().value_or(-1) : -1;
  if (!number || value < 0 || value > UINT32_MAX || static_cast<double>(value) != number->real()) {
    throw Error(fmt::format("\"{:.60}\" is not a count", text));
  }
  return static_cast<std::uint64_t>(value);
}

Duration NumberReader::duration(std::string_view text, std::string_view unit) const {
  const auto [digits, suffix] = split_suffix(text);
  const std::optional<Decimal> number = read(digits);
  if (!number || number->digits < 0) throw Error(fmt::format("\"{:.60}\" is not a time", text));
  if (!suffix.empty()) unit = suffix;
  if (unit.empty()) throw Error(fmt::format("the time {} has no unit; is the row of units missing?", text));
  const UnitScale scale = scale_of(unit);
  if (scale.base != "ns") throw Error(fmt::format("\"{:.60}\" is not a unit of time", unit));
  const std::optional<std::int64_t> nanoseconds = number->integer(scale.power);
  if (!nanoseconds || *nanoseconds > ns(latest_time))
    throw Error(fmt::format("the time {} is too large", text));
  return Duration{*nanoseconds};
}

std::optional<Metric> NumberReader::metric(std::string_view name, std::string_view text,
                                           std::string_view unit) const {
  // nvprof gives utilisation as "Mid (5)"; Nsight Compute follows a sum with its instances, "12 (4; 8)".
  if (const std::size_t open = text.find(" ("); open != std::string_view::npos && text.ends_with(')')) {
    text = is_digit(text[0]) ? text.substr(0, open) : text.substr(open + 2, text.size() - open - 3);
  }
  const auto [digits, suffix] = split_suffix(text);
  const std::optional<Decimal> number = read(digits);
  if (!number) return std::nullopt;
  UnitScale scale = scale_of(suffix.empty() ? unit : suffix);
  return Metric{std::string(name), std::move(scale.base), number->real(scale.power) * scale.factor};
}

std::array<std::uint32_t, 3> parse_dimensions(std::string_view text) {
  std::array<std::uint32_t, 3> sizes{};
  for (std::uint32_t& size : sizes) {
    text.remove_prefix(std::min(text.size(), text.find_first_of("0123456789")));
    size = leading_integer<std::uint32_t>(text).value_or(0);
    if (size == 0) return {};
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("0123456789")));
  }
  return sizes;
}

}  // namespace truelap::importers
