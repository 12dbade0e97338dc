#pragma once

#include <algorithm>
#include <cstdio>
#include <iomanip>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>

#include "capture/machine_code/subtractions.h"

namespace truelap::machine_code {

inline std::string output_of(const std::string& command) {
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
  if (!pipe) throw std::runtime_error("cannot run " + command);
  std::string output;
  for (int letter = 0; (letter = std::fgetc(pipe.get())) != EOF;) output += static_cast<char>(letter);
  return output;
}

/// Runs a scenario of programs/timers.cpp. The program is module 0.
inline Process recorded_run(const std::string& variant, const std::string& scenario) {
  Process process{.modules = {TIMERS_FOLDER "/timers_" + variant}};
  std::istringstream log(
      output_of("$TRUELAP_TEST_EMULATOR " + process.modules[0] + " " + scenario + " 2>&1 >/dev/null"));
  for (std::string line; std::getline(log, line);) {
    std::istringstream fields(line);
    int function = 0;
    Reader reader;
    Read read;
    fields >> function >> reader.clock >> read.thread;
    reader.function = static_cast<records::ClockFunction>(function);
    std::string path;
    for (Address at; fields >> std::quoted(path) >> at.address; reader.stack.push_back(at)) {
      at.module = path.empty() ? 0 : std::ranges::find(process.modules, path) - process.modules.begin();
      if (at.module == process.modules.size()) process.modules.push_back(path);
    }
    while (read.reader < process.readers.size() && process.readers[read.reader].stack != reader.stack)
      ++read.reader;
    if (read.reader == process.readers.size()) process.readers.push_back(reader);
    process.reads.push_back(read);
  }
  return process;
}

/// As "0-1 2-3", in order of the stops.
inline std::string pairs_of(const Process& process) {
  std::string text;
  for (const Subtraction& pair : find_subtractions(process).found)
    text += (text.empty() ? "" : " ") + std::to_string(pair.start) + "-" + std::to_string(pair.stop);
  return text;
}

#if defined(__x86_64__) || defined(__aarch64__)
constexpr bool programs_are_followed = true;
#else
constexpr bool programs_are_followed = false;
#endif

}  // namespace truelap::machine_code
