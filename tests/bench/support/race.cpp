#include "tests/bench/support/race.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>

namespace truelap {

Cost cost_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) {
    work();
    _exit(0);
  }
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) < 0 || status != 0) throw std::runtime_error("a step failed");
  const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec / 1e6; };
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
          seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss * 1024 / 1e6};
}

void race(const std::vector<Contender>& contenders) {
  constexpr int rounds = 5;
  std::vector<std::array<Cost, rounds>> costs(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < costs.size(); ++index)
      costs[index][round] = cost_of(contenders[index].work);
  }
  for (std::size_t index = 0; index < costs.size(); ++index) {
    const auto median = [&](double Cost::*figure, bool as_ratio) {
      std::array<double, rounds> values{};
      for (int round = 0; round < rounds; ++round)
        values[round] = costs[index][round].*figure / (as_ratio ? costs[0][round].*figure : 1);
      std::sort(values.begin(), values.end());
      return values[rounds / 2];
    };
    fmt::print("{:<18} {:6.2f} s ({:.3f}x)  {:6.2f} s of CPU  {:6.0f} MB ({:.3f}x)\n", contenders[index].name,
               median(&Cost::seconds, false), median(&Cost::seconds, true), median(&Cost::cpu_seconds, false),
               median(&Cost::peak_megabytes, false), median(&Cost::peak_megabytes, true));
  }
}

}  // namespace truelap
