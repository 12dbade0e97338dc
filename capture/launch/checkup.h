#pragma once

// What `truelap doctor` finds out about this machine.

#include <string>
#include <vector>

namespace truelap::launch {

struct CheckupItem {
  std::string id;  ///< "driver", "recorder", "cupti", "nvml", "tracing", "counters"
  bool works = false;
  std::string detail;
  std::string remedy;  ///< Empty if it works.
};

/// Looks for each part, then tries them by recording `probe`, a command that launches a kernel.
std::vector<CheckupItem> check_machine(const std::vector<std::string>& probe);

}  // namespace truelap::launch
