// Times loading and importing against their yardsticks, in turn, each in a process of its own.

#include <fmt/format.h>
#include <unistd.h>

#include "core/import/open_file.h"
#include "core/store/capture_file.h"
#include "tests/bench/files/inputs.h"
#include "tests/bench/support/plain_tables.h"
#include "tests/bench/support/race.h"
#include "tests/support/scratch_folder.h"

namespace truelap {
namespace {

int run(std::string_view what, std::uint32_t millions) {
  const ScratchFolder folder;
  const std::filesystem::path input = folder / "input";
  const std::filesystem::path other = folder / "other";
  const std::uint32_t count = millions * 1'000'000;
  const Contender open{"open", [&] { importers::open_file(input); }};
  const Contender import{"open and save", [&] { store::save_capture(importers::open_file(input), other); }};
  if (what == "capture") {
    cost_of([&] { write_synthetic_capture(input, count); });
    cost_of([&] { write_plain_tables(other, input); });
    race({{"plain-table scan", [&] { scan_plain_tables(other); }}, open});
    fmt::print("{:.2f} bytes an operation; {:.2f} in plain tables\n", 1.0 * file_size(input) / count,
               1.0 * file_size(other) / count);
  } else if (what == "open") {  // For sizes at which plain tables take too long.
    cost_of([&] { write_synthetic_capture(input, count); });
    race({open});
  } else if (what == "nsys") {
    cost_of([&] { write_nsys_export(input, count); });
    race({{"bare scan",
           [&] {
             scan(input,
                  {"SELECT * FROM CUPTI_ACTIVITY_KIND_RUNTIME", "SELECT * FROM CUPTI_ACTIVITY_KIND_KERNEL"});
           }},
          open,
          import});
  } else if (what == "kineto") {
    cost_of([&] { write_kineto_trace(input, count); });
    const char* script = "import json, os, sys; trace = json.load(open(sys.argv[1])); os._exit(0)";
    race({{"json.load", [&] { _exit(execlp("python3", "python3", "-c", script, input.c_str(), nullptr)); }},
          open,
          import});
  } else {
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace truelap

int main(int argc, char** argv) try {
  const int status = argc == 3 ? truelap::run(argv[1], std::stoul(argv[2])) : 2;
  if (status != 0)
    std::fputs("usage: files_bench capture|open|nsys MILLIONS_OF_KERNELS | kineto MEGABYTES\n", stderr);
  return status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "files_bench: %s\n", error.what());
  return 1;
}
