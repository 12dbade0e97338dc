// What each command says. A document refers to what it was composed of, which must outlive it.
#pragma once

#include "core/document/document.h"
#include "core/gate/check.h"
#include "core/report/step_changes.h"

namespace truelap::sections {

using namespace document;  // Sections are written in the document's words.
using report::Report;
using report::RunReport;

/// How much room there is. Each depth says what the one before does, and adds to it.
enum class Depth : std::uint8_t {
  screen,  ///< A terminal.
  page,    ///< Longer tables, and ledgers.
  charts,
  window,  ///< Every row and every column.
};

struct Options {
  Depth depth = Depth::screen;
  bool reading_tables = false;  ///< List every reading with its ledger in the sections.
  bool reading_data = false;    ///< The same in the data and the records.
};

Document report_document(const Report& report, const Options& options = {});
struct ProfileOptions {
  Depth depth = Depth::screen;
  bool full_names = false;
  bool step_data = false;  ///< List every step in the data.
};
/// `run` must have a process.
Document profile_document(const Trace& trace, const blame::RunProfile& run,
                          const ProfileOptions& options = {});
/// The part of the report that `truelap verify` prints.
Document experiments_document(const Report& report);
Bars experiment_bars(const Report& report);
Document comparison_document(const runs::Comparison& comparison);
void add_step_changes(Document& document, const report::StepChanges& changes);
/// Its cases name files from `checkout`.
Document check_document(const gate::CheckResult& result, const std::filesystem::path& checkout = {});
Document cycles_document(const std::vector<cycles::Reconciliation>& kernels);

/// A part of the report: it adds its sections, and its keys for scripts.
using Part = void(Document& document, const Report& report, const Options& options);

/// The version of the keys for scripts. Adding one does not change it.
constexpr int json_schema = 1;

/// Says where to find the rest, if `shown` is less than `rows`.
std::string left_out_note(std::size_t shown, std::size_t rows);

}  // namespace truelap::sections
