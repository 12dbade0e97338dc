#include "capture/launch/installation.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <glob.h>
#include <unistd.h>

#include <sstream>
#include <vector>

namespace truelap::launch {
namespace {

using Folders = std::vector<std::filesystem::path>;

Folders folders_in(const char* variable) {
  const char* value = std::getenv(variable);
  Folders folders;
  std::istringstream list(value ? value : "");
  for (std::string folder; std::getline(list, folder, ':');)
    folders.emplace_back(folder.empty() ? "." : folder);
  return folders;
}

/// Last name first, which for versions is mostly the newest.
Folders matching(const std::filesystem::path& root, const char* pattern) {
  std::string escaped;
  for (const char letter : root.string()) {
    if (letter != '/') escaped += '\\';
    escaped += letter;
  }
  glob_t found{};
  glob((escaped + "/" + pattern).c_str(), 0, nullptr, &found);
  const Folders folders(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return {folders.rbegin(), folders.rend()};
}

Folders cupti_folders(const std::string& program) {
  Folders prefixes;
  const auto add = [](Folders& to, const Folders& more) { to.insert(to.end(), more.begin(), more.end()); };
  const auto add_prefix_of = [&prefixes](const std::string& name) {
    if (const auto path = find_program(name)) prefixes.push_back(path->parent_path().parent_path());
  };
  add_prefix_of(program);
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"}) {
    add(prefixes, folders_in(variable));
  }
  add_prefix_of("nvcc");
  add(prefixes, {"/usr/local/cuda", "/opt/cuda"});
  add(prefixes, matching("/usr/local", "cuda-*"));
  add_prefix_of("python3");
  for (const auto& home : folders_in("HOME")) prefixes.push_back(home / ".local");
  add(prefixes, {"/usr/local", "/usr"});

  Folders folders = folders_in("LD_LIBRARY_PATH");
  for (const auto& packages : folders_in("PYTHONPATH")) add(folders, matching(packages, "nvidia/*/lib"));
  for (const auto& prefix : prefixes) {
    for (const char* pattern : {"lib*/python3*/*-packages/nvidia/*/lib", "extras/CUPTI/lib64", "lib64", "lib",
                                "lib/*-linux-gnu", "targets/*/lib"}) {
      add(folders, matching(prefix, pattern));
    }
  }
  return folders;
}

}  // namespace

std::filesystem::path recorder_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / "truelap";
}

std::optional<int> driver_cuda_version() {
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  const auto ask = driver ? reinterpret_cast<int (*)(int*)>(dlsym(driver, "cuDriverGetVersion")) : nullptr;
  int version = 0;
  return ask && ask(&version) == 0 && version > 0 ? std::optional(version) : std::nullopt;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  if (name.empty()) return std::nullopt;
  for (const auto& folder : name.find('/') == std::string::npos ? folders_in("PATH") : Folders{"."}) {
    const std::filesystem::path path = std::filesystem::absolute(folder / name);
    if (access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path)) return path;
  }
  return std::nullopt;
}

std::optional<std::filesystem::path> find_cupti(int driver_version, const std::string& program) {
  const Folders folders = cupti_folders(program);
  for (int major = std::min(driver_version / 1000, 13); major >= 12; --major) {
    for (const auto& folder : folders) {
      const std::filesystem::path path = folder / fmt::format("libcupti.so.{}", major);
      if (access(path.c_str(), R_OK) == 0) return std::filesystem::absolute(path);
    }
  }
  return std::nullopt;
}

}  // namespace truelap::launch
