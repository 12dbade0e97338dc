#pragma once

#include <iostream>

#include "app/cli/commands.h"
#include "core/document/document.h"
#include "core/writers/writers.h"

namespace truelap::cli {

enum class Format : std::uint8_t { text, json, csv, markdown, github, junit };

/// Adds `--format`, with the formats up to `last`. `format` must outlive the parser.
inline void add_format_option(CLI::App& parser, Format& format, Format last = Format::markdown) {
  std::vector<std::string> names{"text", "json", "csv", "md", "github", "junit"};
  names.resize(static_cast<std::size_t>(last) + 1);
  const auto choose = [&format, names](const std::string& name) {
    format = static_cast<Format>(std::ranges::find(names, name) - names.begin());
  };
  parser.add_option_function<std::string>("--format", choose, "The form of the output (default: text)")
      ->check(CLI::IsMember(names));
}

inline void print(const document::Document& document, Format format, bool colour = false) {
  switch (format) {
    case Format::text: return writers::write_text(std::cout, document, colour);
    case Format::json: return writers::write_json(std::cout, document);
    case Format::csv: return writers::write_csv(std::cout, document);
    case Format::markdown: return writers::write_markdown(std::cout, document);
    case Format::github: return writers::write_github(std::cout, document);
    case Format::junit: return writers::write_junit(std::cout, document);
  }
}

}  // namespace truelap::cli
