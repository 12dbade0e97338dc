#include <fmt/format.h>

#include <iostream>
#include <vector>

#include <span>
#include "app/cli/commands.h"
#include "core/model/error.h"
#include "core/model/pages.h"
#include "core/model/text.h"

namespace {

int run(int argc, char** argv) {
  using namespace truelap;
  using namespace truelap::cli;
  CLI::App app("Shows where and why a CUDA program's timers disagree.", "truelap");
  app.set_version_flag("--version", "truelap " TRUELAP_VERSION);
  app.require_subcommand(1);
  const std::vector<Command> commands{
      record_command(app), verify_command(app),  snapshot_command(app), recover_command(app),
      report_command(app), profile_command(app), import_command(app),   export_command(app),
      check_command(app),  compare_command(app), cycles_command(app),   doctor_command(app),
      attend_command(app),
  };

  const auto chosen = [&commands] {
    return std::find_if(commands.begin(), commands.end(),
                        [](const Command& c) { return c.parser->parsed(); });
  };
  bool is_help = false;
  try {
    const RoomForPages room;  // No command browses.
    int code = exit_code::fine;
    try {
      app.parse(argc, argv);
      code = chosen()->run();
    } catch (const CLI::Success& request) {
      is_help = true;
      app.exit(request);
    }
    if (!std::cout.flush()) throw Error("cannot write to standard output: is the disk full?");
    return code;
  } catch (const CLI::ParseError& error) {
    app.exit(error);
  } catch (const std::bad_alloc&) {
    std::fputs("truelap: not enough memory to run:", stderr);
    for (const char* argument : std::span(argv, argc)) fmt::print(stderr, " {}", printable(argument));
    std::fputc('\n', stderr);
  } catch (const std::exception& error) {
    fmt::print(stderr, "truelap: {}\n", printable(error.what()));
  }
  return is_help || chosen() == commands.end() ? exit_code::bad_input : chosen()->failure_code;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (...) {  // Standard error itself failed.
    return truelap::cli::exit_code::bad_input;
  }
}
