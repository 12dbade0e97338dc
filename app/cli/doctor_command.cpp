#include <iostream>

#include "app/cli/commands.h"
#include "capture/launch/checkup.h"
#include "capture/launch/timer_probe.h"
#include "core/model/error.h"
#include "core/model/text.h"
#include "core/writers/writers.h"

namespace truelap::cli {
namespace {

int run_doctor() {
  const auto items =
      launch::check_machine({std::filesystem::read_symlink("/proc/self/exe"), "doctor", "--trial"});
  document::Table states{{{"part"}, {"works"}, {""}}};
  std::vector<std::string> remedies;
  for (const launch::CheckupItem& item : items) {
    states.rows.push_back({item.id, item.works ? "ok" : "NO", item.detail});
    if (!item.works) remedies.push_back(item.id + ": " + item.remedy);
  }

  std::vector<launch::TimerFigure> figures = launch::probe_host_clocks();
  try {
    for (launch::TimerFigure& figure : launch::probe_gpu_timers(1000)) figures.push_back(std::move(figure));
  } catch (const Error& error) {
    remedies.push_back(std::string("The GPU's timers were not measured: ") + error.what() + ".");
  }
  document::Table timers{
      {{"timer"}, {"step", document::Column::time}, {"fixed cost", document::Column::time}}};
  for (const launch::TimerFigure& figure : figures) {
    timers.rows.push_back(
        {figure.name, figure.step ? format_duration(*figure.step) : "", format_duration(figure.cost)});
  }

  writers::write_text(std::cout,
                      {.blocks = {std::move(states), document::List{remedies}, std::move(timers)}});
  return exit_code::fine;
}

}  // namespace

Command doctor_command(CLI::App& app) {
  CLI::App* parser = app.add_subcommand("doctor", "Say what works on this machine, and measure its timers");
  // The program that the doctor records. The empty group hides it from the help.
  const CLI::Option* trial = parser->add_flag("--trial")->group("");
  return {parser, [trial] {
            if (trial->count() == 0) return run_doctor();
            launch::probe_gpu_timers(1);
            return exit_code::fine;
          }};
}

}  // namespace truelap::cli
