#pragma once

#include <functional>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace truelap::cli {

namespace exit_code {
constexpr int fine = 0;
constexpr int check_failed = 1;
constexpr int bad_input = 2;
constexpr int cannot_tell = 3;
}  // namespace exit_code

/// A subcommand. `run` is called once its arguments are parsed and returns the exit code; it may throw Error.
struct Command {
  CLI::App* parser = nullptr;
  std::function<int()> run;
  int failure_code = exit_code::bad_input;  ///< For bad usage and for an Error.
};

/// Lets an option in seconds have a unit.
inline CLI::Validator in_seconds() {
  return CLI::AsNumberWithUnit(
             std::map<std::string, double>{{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}})
      .description("");
}

Command record_command(CLI::App& app);
Command verify_command(CLI::App& app);
Command recover_command(CLI::App& app);
Command snapshot_command(CLI::App& app);
Command attend_command(CLI::App& app);
Command report_command(CLI::App& app);
Command profile_command(CLI::App& app);
Command import_command(CLI::App& app);
Command export_command(CLI::App& app);
Command check_command(CLI::App& app);
Command compare_command(CLI::App& app);
Command cycles_command(CLI::App& app);
Command doctor_command(CLI::App& app);

}  // namespace truelap::cli
