#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace truelap::gate {

/// One line of a suppression file: `WHAT PATTERN`.
struct Suppression {
  std::string what;     ///< A verdict, a finding's id, "regression", or "*".
  std::string pattern;  ///< `*` stands for any text; all else is literal, since kernel names hold brackets.
  int line = 0;

  bool covers(std::string_view kind, std::string_view name) const;
};

/// Throws Error, naming `source` and the line.
std::vector<Suppression> parse_suppressions(std::string_view text, const std::string& source);
std::vector<Suppression> read_suppressions(const std::filesystem::path& path);

}  // namespace truelap::gate
