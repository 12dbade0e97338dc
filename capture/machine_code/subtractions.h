// Which clock reads a native program subtracts, found by following each value through its machine code.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/records/records.h"

namespace truelap::machine_code {

struct Address {
  std::uint32_t module = 0;   ///< In `Process::modules`.
  std::uint64_t address = 0;  ///< As in the file: the load bias is taken off.

  auto operator<=>(const Address&) const = default;
};

/// Return addresses, innermost first.
using Stack = std::vector<Address>;

/// A call stack that read a clock. Its first address is where the C library's function returned to.
struct Reader {
  records::ClockFunction function{};
  std::uint16_t clock = 0;  ///< Reads of different clocks never pair.
  Stack stack;
};

struct Read {
  std::uint32_t reader = 0;
  std::uint32_t thread = 0;
};

/// What was recorded of one process.
struct Process {
  std::vector<std::string> modules;  ///< Paths; empty for one that is gone, was rebuilt or has no file.
  std::vector<Reader> readers;
  std::vector<Read> reads;  ///< Of all its threads, in order of time.
};

struct Subtraction {
  std::uint32_t start = 0;  ///< In `Process::reads`, and before `stop`.
  std::uint32_t stop = 0;
  std::uint32_t place = 0;  ///< In `Subtractions::places`.
};

struct Subtractions {
  std::vector<Subtraction> found;
  /// Where the program subtracts, with the calls that lead there. The first address is that of the next
  /// instruction, as a return address would be.
  std::vector<Stack> places;
  std::vector<std::uint32_t> seeds;  ///< The readers whose value seeds a random number generator.
};

/// Reports a pair only if the code shows it: finding nothing is no error. Linear in the reads.
Subtractions find_subtractions(const Process& process);

}  // namespace truelap::machine_code
