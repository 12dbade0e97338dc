#pragma once

#include <span>

#include "core/analysis/findings/subject.h"

namespace truelap::findings {

/// A piece of a finding's sentence or fix. Only the wording layer reads it.
///
/// `text` has slots, `{name}` or `{name:style}`, for the finding's facts and for the phrases in
/// core/wording/phrases.cpp. `when` holds conditions, parted by spaces: `name` (it is there, and not false),
/// `!name` and `name=word`. A clause applies if its conditions hold and every slot has a value.
struct Clause {
  std::string_view when;
  std::string_view text;
};

struct Entry {
  std::string_view id;  ///< Stable: scripts and suppressions name it.
  Severity severity;    ///< The most that it can have.
  std::string_view title;
  std::string_view docs;        ///< Its page and anchor.
  Detector* detect;             ///< Null if it is found across runs.
  std::string_view facts;       ///< The names of all that it may have, parted by spaces.
  std::vector<Clause> message;  ///< Every clause that applies, in turn.
  std::vector<Clause> fix;      ///< The first that applies. Empty if there is nothing to mend.
  bool is_headline = false;     ///< It spoils a number whatever the verdict, so the headline names it.
};

/// In the order in which findings of equal weight are listed.
std::span<const Entry> catalogue();

/// Null if there is none.
const Entry* entry_named(std::string_view id);

}  // namespace truelap::findings
