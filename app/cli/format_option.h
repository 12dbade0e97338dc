#pragma once

#include <iostream>

#include "app/cli/commands.h"
#include "core/document/document.h"
#include "core/writers/writers.h"

namespace truelap::cli {

enum class Format : std::uint8_t { text, json, csv, markdown };

/// Adds `--format text|json|csv|md`. `format` must outlive the parser.
inline void add_format_option(CLI::App& parser, Format& format) {
  const auto choose = [&format](const std::string& name) {
    format = name == "json"  ? Format::json
             : name == "csv" ? Format::csv
             : name == "md"  ? Format::markdown
                             : Format::text;
  };
  parser.add_option_function<std::string>("--format", choose, "The form of the output (default: text)")
      ->check(CLI::IsMember({"text", "json", "csv", "md"}));
}

inline void print(const document::Document& document, Format format, bool colour = false) {
  switch (format) {
    case Format::text: return writers::write_text(std::cout, document, colour);
    case Format::json: return writers::write_json(std::cout, document);
    case Format::csv: return writers::write_csv(std::cout, document);
    case Format::markdown: return writers::write_markdown(std::cout, document);
  }
}

}  // namespace truelap::cli
