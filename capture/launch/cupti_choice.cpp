#include "capture/launch/cupti_choice.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <set>

#include "capture/launch/installation.h"
#include "capture/launch/nvml.h"
#include "core/model/error.h"
#include "core/records/cupti_versions.h"

namespace truelap::launch {
namespace {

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

  Folders folders;
  for (const auto& packages : folders_in("PYTHONPATH")) add(folders, matching(packages, "nvidia/*/lib"));
  for (const auto& prefix : prefixes) {
    for (const char* pattern : {"lib*/python3*/*-packages/nvidia/*/lib", "extras/CUPTI/lib64", "lib64", "lib",
                                "lib/*-linux-gnu", "targets/*/lib"}) {
      add(folders, matching(prefix, pattern));
    }
  }
  return folders;
}

/// Nothing if it does not load. Asking starts no CUDA.
std::optional<int> version_of(const std::filesystem::path& path) {
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) return std::nullopt;
  const auto ask = reinterpret_cast<int (*)(int*)>(dlsym(library, "cuptiGetVersion"));
  int version = 0;
  const bool answered = ask && ask(&version) == 0;
  dlclose(library);
  return answered ? std::optional(version) : std::nullopt;
}

}  // namespace

std::string cupti_release(int version) {
  if (version >= records::cupti_13) return fmt::format("{}.{}", version / 10'000, version / 100 % 100);
  // 12.0 and 12.1 share a number, as do 12.9's two.
  constexpr int of_12_2 = 20;
  return version < of_12_2 ? "12.1 or older" : fmt::format("12.{}", std::min(9, version - of_12_2 + 2));
}

bool supports_all(int version, std::span<const int> capabilities) {
  constexpr int turing = 75, blackwell = 100;
  return std::ranges::all_of(capabilities, [version](int capability) {
    return capability < turing ? version < records::cupti_13
                               : capability < blackwell || version >= records::cupti_12_8;
  });
}

std::optional<CuptiLibrary> best_cupti(std::span<const CuptiLibrary> found,
                                       std::span<const int> capabilities) {
  const auto best = std::ranges::max_element(found, {}, [capabilities](const CuptiLibrary& one) {
    return std::tuple(supports_all(one.version, capabilities), one.version >= records::cupti_13,
                      one.is_on_library_path, one.version);
  });
  return best == found.end() ? std::nullopt : std::optional(*best);
}

std::vector<int> gpu_capabilities() {
  std::vector<int> capabilities;
  try {
    for (const Nvml::Gpu& gpu : Nvml().gpus()) {
      if (gpu.compute_capability > 0) capabilities.push_back(gpu.compute_capability);
    }
  } catch (const Error&) {
    return {};
  }
  return capabilities;
}

std::optional<CuptiLibrary> find_cupti(int driver_version, const std::string& program) {
  std::vector<CuptiLibrary> found;
  std::set<std::filesystem::path> tried;
  const auto look_in = [&](const Folders& folders, bool is_library_path) {
    for (const auto& folder : folders) {
      for (int major = 12; major <= std::min(driver_version / 1000, 13); ++major) {
        const std::filesystem::path path = absolute(folder / fmt::format("libcupti.so.{}", major));
        std::error_code absent;
        if (!tried.insert(canonical(path, absent)).second || absent) continue;
        if (const std::optional<int> version = version_of(path))
          found.push_back({path, *version, is_library_path});
      }
    }
  };
  look_in(folders_in("LD_LIBRARY_PATH"), true);
  look_in(cupti_folders(program), false);
  return best_cupti(found, found.size() > 1 ? gpu_capabilities() : std::vector<int>{});
}

}  // namespace truelap::launch
