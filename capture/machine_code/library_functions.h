// What the functions of the C and C++ libraries do to a time, so that their code need not be followed.
#pragma once

#include <cstdint>
#include <string_view>

namespace truelap::machine_code {

enum class Role : std::uint8_t {
  unknown,
  reads_clock,
  subtracts,
  rounds,
  seeds,
  allocates,
  copies,
  fills,
  prints,
  changes_nothing,
  exits,
  fails,  ///< Never returns, and ends no run whose timers matter.
};

Role role_of(std::string_view name);

/// Whether the library calls the program back: as `main`, a thread, a handler or an extension.
bool hosts_programs(std::string_view path);

}  // namespace truelap::machine_code
