#include <fmt/core.h>

#include <iostream>
#include <vector>

#include "app/cli/commands.h"
#include "core/model/error.h"
#include "core/model/text.h"

namespace {

int run(int argc, char** argv) {
  using namespace truelap;
  using namespace truelap::cli;
  CLI::App app("Shows where and why a CUDA program's timers disagree.", "truelap");
  app.set_version_flag("--version", "truelap " TRUELAP_VERSION);
  app.require_subcommand(1);
  const std::vector<Command> commands{
      record_command(app), recover_command(app), report_command(app), profile_command(app),
      import_command(app), export_command(app),  check_command(app),  compare_command(app),
      cycles_command(app), doctor_command(app),
  };

  const auto chosen = [&commands] {
    return std::find_if(commands.begin(), commands.end(),
                        [](const Command& c) { return c.parser->parsed(); });
  };
  try {
    app.parse(argc, argv);
    const int code = chosen()->run();
    if (!std::cout.flush()) throw Error("cannot write to standard output: is the disk full?");
    return code;
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return exit_code::fine;
  } catch (const std::exception& error) {
    fmt::print(stderr, "truelap: {}\n", printable(error.what()));
  }
  return chosen() == commands.end() ? exit_code::bad_input : chosen()->failure_code;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (...) {  // Standard error itself failed.
    return truelap::cli::exit_code::bad_input;
  }
}
