#include "capture/launch/attended_run.h"

#include <fmt/format.h>

#include <istream>
#include <map>

#include "capture/launch/conditions.h"
#include "capture/launch/log_files.h"
#include "capture/launch/run_reader.h"
#include "capture/launch/run_setup.h"
#include "capture/launch/sources.h"
#include "core/model/error.h"

namespace truelap::launch {
namespace {

struct Cell {
  std::string name;
  std::string text;
};
/// By the file name in their frames.
using Cells = std::map<std::string, Cell>;

void add_cell(std::string_view message, Cells& cells) {
  const auto field = [&message] {
    const std::string_view text = message.substr(0, message.find('\0'));
    message.remove_prefix(std::min(message.size(), text.size() + 1));
    return std::string(text);
  };
  Cell& cell = cells[field()];
  cell = {field(), std::string(message)};
}

/// Nothing if they stop short.
std::optional<Cells> read_messages(std::istream& messages, RunSpool& spool) {
  Cells cells;
  std::string kind;
  for (std::uint32_t size = 0; messages >> kind >> size && messages.ignore();) {
    std::string bytes(size, '\0');
    if (!messages.read(bytes.data(), size)) break;
    if (kind == "end") return cells;
    if (kind == "cell") {
      add_cell(bytes, cells);
    } else {
      spool.add_output(kind == "err", bytes);
    }
  }
  return std::nullopt;
}

void name_cells(const Cells& cells, Trace& draft) {
  SourceTexts texts;
  for (Frame& frame : draft.frames) {
    const auto cell = cells.find(frame.file);
    if (cell == cells.end()) continue;
    frame.file = cell->second.name;
    texts[frame.file] = cell->second.text;
  }
  add_sources(draft, texts);
}

}  // namespace

Capture attend_run(const RecordOptions& options, Spool& spool, std::istream& messages,
                   std::ostream& replies) {
  const Machine machine = inspect_machine(options);
  const PlannedRun run = plan_runs(options).front();
  const Trace start = start_of(options, run, machine);
  records::Control control = control_for(options, run, machine);
  control.from = control.zero + 1;  // The analysis then knows that the program had a past.
  RunSpool run_spool(spool.path() / "1", control, start);
  std::optional<Cells> cells;
  {
    const Repeater sampler(
        [&run_spool](const Repeater::Pause& pause) {
          sample_conditions(run_spool.folder() / conditions_name, 0, pause);
        },
        [](const std::string&) {});
    replies << run_spool.folder().string() << '\0' << std::flush;
    cells = read_messages(messages, run_spool);
    spool.keep(!logs_in(run_spool.folder()).empty());
    if (!cells) throw Error("the program ended inside truelap.record()");
    run_spool.end(0, false);
  }
  ModuleFiles modules;
  TraceBuilder builder;
  read_run(run_spool.folder(), modules, builder);
  name_cells(cells.value_or(Cells{}), builder.draft());
  for (Notice& notice : builder.draft().notices) {
    if (notice.id == "nothing-in-range")
      notice.message = "The program made no CUDA call while it was recorded.";
  }
  return {{std::move(builder).finish()}};
}

}  // namespace truelap::launch
