// What a command has to say, in order of importance and in no format. All text is plain: renderers escape it.
#pragma once

#include "core/document/chart.h"
#include "core/document/data.h"
#include "core/document/table.h"

namespace truelap::document {

/// Something that a window can go to. Other renderers leave links out.
struct Link {
  enum class To : std::uint8_t { stopwatch, evidence, source, proof };

  std::string text;
  To to = To::stopwatch;
  std::uint32_t index = 0;  ///< Of the stopwatch in its run, of the finding in its stopwatch, or the line.
  std::string file;         ///< Of a line.
};

struct Paragraph {
  std::string text;
  std::string lead;       ///< Stands out before the text: "Note:".
  bool is_aside = false;  ///< May be muted.
  std::vector<Link> links;
};

/// A finding.
struct Callout {
  Mood mood = Mood::neutral;  ///< Neutral: it leaves the verdict alone.
  std::string id;
  std::string title;
  std::string detail;  ///< Its size and basis, for where there is room.
  std::string text;
  std::string fix;
  std::vector<Link> links;
};

struct List {
  std::vector<std::string> items;
};

struct Badge {
  std::string text;
  Mood mood = Mood::neutral;
  std::string meaning;  ///< For where there is room.
};

struct Block;

struct Section {
  std::string title;
  std::vector<Block> blocks;
  std::optional<Badge> badge;
};

struct Block : std::variant<Paragraph, Callout, List, Table, Plot, Bars, Lanes, Section> {
  using variant::variant;
};

/// One flat table for spreadsheets.
struct Records {
  using Row = std::vector<std::string>;

  Row columns;
  std::function<void(const std::function<void(const Row&)>& add)> rows;
};

/// One thing that was checked, for CI systems.
struct Case {
  enum Outcome : std::uint8_t { passed, suppressed, in_doubt, failed };

  Outcome outcome = passed;
  std::string name;  ///< The same in every run.
  std::string title;
  std::vector<std::string> text;
  std::string file;  ///< Empty if it has no line.
  std::uint32_t line = 0;
};

/// Its `data` and `records` are made as they are written, from what the document was composed of.
struct Document {
  std::string title;  ///< Empty for what is not a page of its own.
  std::string headline;
  std::vector<Block> blocks;
  Members data;
  Records records;
  std::vector<Case> cases;
  std::vector<std::string> remarks;  ///< On the cases as a whole.
};

}  // namespace truelap::document
