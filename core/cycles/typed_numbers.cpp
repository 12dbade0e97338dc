#include "core/cycles/typed_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "core/model/error.h"
#include "core/model/text.h"

namespace truelap::cycles {
namespace {

struct Unit {
  std::string_view name;  ///< In lower case.
  double factor;
};

struct Quantity {
  const char* what;
  const char* example;
  std::vector<Unit> units;
  bool whole = false;
};

/// Drops commas that stand between thousands. Any other comma may be a decimal one, so it stays and is
/// refused.
std::string without_grouping(std::string text) {
  const auto is_digit = [&text](std::size_t at) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
  };
  for (std::size_t at = text.find(','); at != std::string::npos && text[0] != '0'; at = text.find(',', at)) {
    const bool groups = at > 0 && at < text.find('.') && is_digit(at + 1) && is_digit(at + 2) &&
                        is_digit(at + 3) && !is_digit(at + 4);
    if (!groups) break;
    text.erase(at, 1);
  }
  return text;
}

std::optional<double> parse_quantity(const std::string& typed, const Quantity& quantity) {
  std::string text;
  for (const unsigned char c : typed) {
    if (!std::isspace(c) && c != '_') text += static_cast<char>(std::tolower(c));
  }
  if (text.empty()) return std::nullopt;
  // "2,180ms" is 2.18 ms to half the world, so only whole numbers may have commas.
  if (quantity.whole) text = without_grouping(text);

  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [unit_start, error] = std::from_chars(text.data(), end, value);
  const std::string_view name(unit_start, end);
  const auto unit = std::find_if(quantity.units.begin(), quantity.units.end(),
                                 [name](const Unit& known) { return known.name == name; });
  if (error == std::errc() && unit != quantity.units.end()) {
    value *= unit->factor;
    if (value >= 1 && value <= 1e17 && (!quantity.whole || value == std::floor(value))) return value;
  }
  throw Error(fmt::format("cannot read \"{}\" as {}. Write a positive {}, such as {}.", typed, quantity.what,
                          quantity.whole ? "whole number" : "number with its unit and no comma",
                          quantity.example));
}

std::optional<double> parse_count(const std::string& typed, const char* what, const char* example) {
  return parse_quantity(typed, {what, example, {{"", 1}}, true});
}

KernelCounts parse_typed(const TypedNumbers& typed) {
  KernelCounts counts;
  counts.elapsed.sum = parse_count(typed.cycles, "a cycle count", "15530199");
  counts.active.sum = parse_count(typed.active_cycles, "a cycle count", "15530199");
  counts.sms = parse_count(typed.sms, "a number of SMs", "13");
  counts.nominal_hz = parse_quantity(
      typed.clock, {"a clock", "820MHz", {{"hz", 1}, {"khz", 1e3}, {"mhz", 1e6}, {"ghz", 1e9}}});
  counts.traced_ns = parse_quantity(
      typed.duration,
      {"a duration", "2.18ms", {{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"μs", 1e3}, {"ms", 1e6}, {"s", 1e9}}});
  counts.l2.bytes = parse_quantity(typed.bytes, {"a size",
                                                 "125.6MB",
                                                 {{"", 1},
                                                  {"b", 1},
                                                  {"kb", 1e3},
                                                  {"mb", 1e6},
                                                  {"gb", 1e9},
                                                  {"kib", 0x1p10},
                                                  {"mib", 0x1p20},
                                                  {"gib", 0x1p30}}});
  if (const auto transactions = parse_count(typed.transactions, "a number of transactions", "3923834")) {
    if (counts.l2.bytes) throw Error("both bytes and transactions were given. Give one of them.");
    counts.l2.bytes = *transactions * bytes_per_transaction;
  }
  counts.l2.bytes_per_second = parse_quantity(typed.throughput, {"a throughput",
                                                                 "56.98GB/s",
                                                                 {{"b/s", 1},
                                                                  {"kb/s", 1e3},
                                                                  {"mb/s", 1e6},
                                                                  {"gb/s", 1e9},
                                                                  {"tb/s", 1e12},
                                                                  {"mib/s", 0x1p20},
                                                                  {"gib/s", 0x1p30}}});
  return counts;
}

}  // namespace

std::vector<KernelCounts> with_typed_numbers(std::vector<KernelCounts> kernels, const TypedNumbers& typed) {
  const KernelCounts given = parse_typed(typed);
  if (kernels.empty()) return {given};
  const bool of_one_kernel =
      given.elapsed.sum || given.active.sum || given.traced_ns || given.l2.bytes || given.l2.bytes_per_second;
  if (of_one_kernel && kernels.size() > 1) {
    throw Error(
        fmt::format("a typed count or duration describes one kernel, and there are {}. Choose one with "
                    "--kernel.",
                    kernels.size()));
  }
  for (KernelCounts& kernel : kernels) {
    if (given.elapsed.sum) kernel.elapsed = given.elapsed;
    if (given.active.sum) kernel.active = given.active;
    if (given.sms) kernel.sms = given.sms;
    if (given.nominal_hz) kernel.nominal_hz = given.nominal_hz;
    if (given.traced_ns) kernel.traced_ns = given.traced_ns;
    if (given.l2.bytes) kernel.l2.bytes = given.l2.bytes;
    if (given.l2.bytes_per_second) kernel.l2.bytes_per_second = given.l2.bytes_per_second;
  }
  return kernels;
}

}  // namespace truelap::cycles
