#pragma once

// One function for each foreign format. Those that take text or a database return nothing if it is not
// theirs. All throw Error, naming the place in the file but not the file.

#include <filesystem>
#include <memory>
#include <string_view>

#include "core/model/error.h"
#include "core/model/progress.h"
#include "core/model/trace.h"
#include "core/store/database.h"

namespace truelap::importers {

class InputFile;

using Imported = std::shared_ptr<const Trace>;

using Runs = std::vector<Imported>;

/// For a log that holds one run after another. `run` counts from zero.
inline void require_few_runs(std::size_t run) {
  if (run >= 10'000) throw Error("it holds over 10,000 runs, which is the limit");
}

Imported import_nsys_sqlite(const store::Database& database, const Progress& progress);
Imported import_nvprof_sqlite(const store::Database& database, const Progress& progress);

Imported import_ncu_csv(std::string_view text, const Progress& progress);
Imported import_ncu_text(std::string_view text, const Progress& progress);
Runs import_nvprof_log(std::string_view text, const Progress& progress);
Runs import_nsys_stats(std::string_view text, const Progress& progress);

/// Of PyTorch, JAX or TensorFlow. If it is not valid JSON, it is read again from `path` with its names
/// mended.
Imported import_chrome_trace(InputFile& file, const std::filesystem::path& path, const Progress& progress);
/// Has the installed `nsys` export a .nsys-rep file.
Imported import_nsys_report(const std::filesystem::path& path, const Progress& progress);

}  // namespace truelap::importers
