#include "capture/launch/installation.h"

#include <dlfcn.h>
#include <unistd.h>

#include <sstream>

namespace truelap::launch {

Folders folders_in(const char* variable) {
  const char* value = std::getenv(variable);
  Folders folders;
  std::istringstream list(value ? value : "");
  for (std::string folder; std::getline(list, folder, ':');)
    folders.emplace_back(folder.empty() ? "." : folder);
  return folders;
}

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

}  // namespace truelap::launch
