#include "core/gate/suppressions.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/model/error.h"

namespace truelap::gate {
namespace {

constexpr std::size_t largest_suppression_file = 1 << 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

Suppression parse_suppression(const std::string& line, int number, const std::string& source) {
  const std::size_t space = line.find_first_of(" \t");
  Suppression rule{.what = boost::to_lower_copy(line.substr(0, space)), .line = number};
  if (space != std::string::npos) rule.pattern = boost::trim_copy(line.substr(space));
  const bool is_word = rule.what.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string::npos;
  if (rule.pattern.empty() || (!is_word && rule.what != "*")) {
    throw Error(
        fmt::format("{}:{}: expected a verdict, a finding, \"regression\" or \"*\", then a space and a "
                    "stopwatch or kernel, as in \"wrong bench.cu:41-45\".",
                    source, number));
  }
  return rule;
}

}  // namespace

bool Suppression::covers(std::string_view kind, std::string_view name) const {
  if (what != "*" && what != kind) return false;
  std::string glob;
  for (const char c : pattern) {
    if (c == '[' || c == '?' || c == '\\') glob += '\\';
    glob += c;
  }
  return fnmatch(glob.c_str(), std::string(name).c_str(), 0) == 0;
}

std::vector<Suppression> parse_suppressions(std::string_view text, const std::string& source) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error(fmt::format("{} is not UTF-8 text. If it is UTF-16, save it as UTF-8.", source));
  }
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<Suppression> rules;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    std::string line = " " + std::string(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    // A lambda in a kernel's name has a # too, but never after a space.
    line = boost::trim_copy(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (!line.empty()) rules.push_back(parse_suppression(line, number, source));
  }
  return rules;
}

std::vector<Suppression> read_suppressions(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_suppression_file + 1, '\0');
  if (file) file.read(text.data(), text.size());
  if (!file.is_open() || file.bad()) {
    throw Error(fmt::format("cannot read the suppression file {}: {}.", path.string(), std::strerror(errno)));
  }
  if (!file.eof())
    throw Error(fmt::format("{} is over 1 MiB, too large for a suppression file.", path.string()));
  text.resize(file.gcount());
  return parse_suppressions(text, path.string());
}

}  // namespace truelap::gate
