#pragma once

#include <unistd.h>

#include <cstdlib>

#include <fmt/format.h>
#include "app/cli/commands.h"
#include "core/model/text.h"
#include "core/report/report.h"

namespace truelap::cli {

/// Adds --pair and --unpair. `options` must outlive the parser.
inline void add_analysis_options(CLI::App& parser, spans::Overrides& options) {
  const auto add = [&parser](const std::string& flag, std::vector<spans::SitePair>& pairs,
                             const std::string& help) {
    const auto take = [flag, &pairs](const std::vector<std::string>& values) {
      for (const std::string& value : values) {
        const std::size_t comma = value.find(',');
        if (comma == std::string::npos)
          throw CLI::ValidationError(flag, "give two places, as in bench.cu:41,bench.cu:45");
        pairs.push_back({value.substr(0, comma), value.substr(comma + 1)});
      }
    };
    parser.add_option_function<std::vector<std::string>>(flag, take, help)
        ->type_name("START,STOP")
        ->allow_extra_args(false);
  };
  add("--pair", options.pair,
      "Take the clock reads at these two places as a stopwatch, as in bench.cu:41,bench.cu:45");
  add("--unpair", options.unpair, "Do not take the clock reads at these two places as a stopwatch");
}

/// For a command whose result has no room to say why one of those options did nothing.
inline void print_pairing_notes(const report::Report& report) {
  if (report.runs.empty()) return;
  for (const Notice& notice : report.runs.front().analysis.notices) {
    if (notice.id.starts_with("pair-")) fmt::print(stderr, "Note: {}\n", printable(notice.message));
  }
}

inline bool wants_colour(int descriptor) {
  return isatty(descriptor) != 0 && std::getenv("NO_COLOR") == nullptr;
}

}  // namespace truelap::cli
