#include "capture/launch/environment.h"

#include <fmt/format.h>
#include <unistd.h>

#include <climits>

#include "capture/launch/installation.h"
#include "core/model/error.h"

namespace truelap::launch {
namespace {

void add_to_list(std::string& list, const std::string& item) {
  list += list.empty() ? item : ":" + item;
}

}  // namespace

Environment own_environment() {
  Environment environment;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos)
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

void preload_clock_hooks(Environment& environment, const std::filesystem::path& libraries) {
  const std::string folder = libraries;
  if (folder.find(':') != std::string::npos) {
    throw Error(
        fmt::format("cannot preload a library from {}: move Truelap to a path without a colon", folder));
  }
  // LD_PRELOAD splits at spaces and cannot quote them. The library path can hold them.
  const bool has_space = folder.find(' ') != std::string::npos;
  if (has_space) add_to_list(environment["LD_LIBRARY_PATH"], folder);
  add_to_list(environment["LD_PRELOAD"], has_space ? clocks_library : (libraries / clocks_library).string());
  // A program built with AddressSanitizer otherwise refuses to start behind any preloaded library.
  add_to_list(environment["ASAN_OPTIONS"], "verify_asan_link_order=0");
}

std::vector<std::pair<std::string, std::string>> variables_to_store(const Environment& environment) {
  std::vector<std::pair<std::string, std::string>> stored;
  for (const char* name :
       {"CUDA_CACHE_DISABLE", "CUDA_DEVICE_MAX_CONNECTIONS", "CUDA_DEVICE_ORDER", "CUDA_FORCE_PTX_JIT",
        "CUDA_LAUNCH_BLOCKING", "CUDA_MODULE_LOADING", "CUDA_VISIBLE_DEVICES", "OMP_NUM_THREADS"}) {
    if (const auto found = environment.find(name); found != environment.end()) stored.emplace_back(*found);
  }
  return stored;
}

std::string host_name() {
  char name[HOST_NAME_MAX + 1] = {};
  gethostname(name, HOST_NAME_MAX);
  return name;
}

std::string expand_output_name(std::string_view pattern, const Environment& environment) {
  std::string name;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view rest = pattern.substr(at);
    if (rest.starts_with("%q{") && rest.find('}') != std::string_view::npos) {
      const std::string variable(rest.substr(3, rest.find('}') - 3));
      if (!environment.contains(variable)) {
        throw Error(
            fmt::format("the output name {} needs the variable {}, which is not set", pattern, variable));
      }
      name += environment.at(variable);
      at += rest.find('}');
    } else if (rest.starts_with("%h") || rest.starts_with("%p") || rest.starts_with("%%")) {
      name += rest[1] == 'h' ? host_name() : rest[1] == 'p' ? std::to_string(getpid()) : "%";
      ++at;
    } else {
      name += rest.front();
    }
  }
  return name;
}

}  // namespace truelap::launch
