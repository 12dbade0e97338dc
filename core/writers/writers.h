// Each renders a document, and chooses nothing of what it says.
#pragma once

#include <ostream>

#include "core/document/document.h"

namespace truelap::writers {

/// For a terminal, without the charts.
void write_text(std::ostream& out, const document::Document& document, bool colour = false);
/// GitHub's, without the charts.
void write_markdown(std::ostream& out, const document::Document& document);
/// One page with its charts inline, no scripts, and no links to anything outside it.
void write_html(std::ostream& out, const document::Document& document);
/// Its data.
void write_json(std::ostream& out, const document::Document& document);
/// Its records.
void write_csv(std::ostream& out, const document::Document& document);
/// Its cases, as GitHub Actions' workflow commands.
void write_github(std::ostream& out, const document::Document& document);
/// Its cases, as JUnit's XML.
void write_junit(std::ostream& out, const document::Document& document);

}  // namespace truelap::writers
