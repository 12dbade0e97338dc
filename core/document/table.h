#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/document/tone.h"
#include "core/model/text.h"

namespace truelap::document {

struct Cell {
  Cell() = default;
  Cell(std::string words) : text(std::move(words)) {}
  Cell(std::string_view words) : text(words) {}
  Cell(const char* words) : text(words) {}
  Cell(std::string words, double value) : text(std::move(words)), number(value) {}
  Cell(Duration duration) : Cell(format_duration(duration), static_cast<double>(ns(duration))) {}
  Cell(std::optional<Duration> duration) : Cell(duration ? Cell(*duration) : Cell("unavailable")) {}
  Cell(std::string_view words, Tone tone) : text(words), swatch(tone) {}

  static Cell count(std::uint64_t count) { return {grouped(count), static_cast<double>(count)}; }

  std::string text;
  std::optional<double> number;  ///< What it sorts by, and what CSV gets. A time is in nanoseconds.
  std::optional<Tone> swatch;
};

struct Column {
  /// `wide_words` may be very long, and take what room is left.
  enum Kind : std::uint8_t { words, wide_words, number, time };

  std::string title;
  Kind kind = words;

  bool is_numeric() const { return kind >= number; }
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;  ///< With none, the table is left out.
  std::string title;                    ///< Empty if what precedes it says enough.
  std::string footnote;                 ///< Says so if rows are left out.
};

}  // namespace truelap::document
