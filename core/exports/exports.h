#pragma once

// All of a capture's data and results, for other tools. docs/files.md describes each.

#include <filesystem>
#include <iosfwd>
#include <ostream>

#include "core/report/report.h"

namespace truelap::exports {

/// Perfetto's protobuf format.
void write_perfetto(std::ostream& out, const report::Report& report, const Progress& progress = {});

/// Plain tables, written atomically. Throws Error.
void export_sqlite(const std::filesystem::path& path, const report::Report& report,
                   const Progress& progress = {});

}  // namespace truelap::exports
