#pragma once

// One function for each foreign format. Those that take text or a database return null if it is not theirs.
// All throw Error, naming the place in the file but not the file.

#include <filesystem>
#include <memory>
#include <string_view>

#include "core/model/progress.h"
#include "core/model/trace.h"
#include "core/store/database.h"

namespace truelap::importers {

class InputFile;

using Imported = std::shared_ptr<const Trace>;

Imported import_nsys_sqlite(const store::Database& database, const Progress& progress);
Imported import_nvprof_sqlite(const store::Database& database, const Progress& progress);

Imported import_ncu_csv(std::string_view text, const Progress& progress);
Imported import_ncu_text(std::string_view text, const Progress& progress);
Imported import_nvprof_log(std::string_view text, const Progress& progress);

Imported import_kineto(InputFile& file, const Progress& progress);
/// Has the installed `nsys` export a .nsys-rep file.
Imported import_nsys_report(const std::filesystem::path& path, const Progress& progress);

}  // namespace truelap::importers
