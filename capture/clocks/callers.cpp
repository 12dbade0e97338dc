#include "capture/clocks/callers.h"

#include <unistd.h>

#include <climits>
#include <cstring>
#include <string_view>

#include <cerrno>
#include "capture/spool/modules.h"
#include "capture/spool/python.h"

namespace truelap::clocks {

constinit std::array<std::atomic<std::uintptr_t>, 4096> known_callers{};

namespace {

bool program_is_python = false;

[[gnu::constructor]] void look_at_program() {
  const int saved_errno = errno;
  char program[PATH_MAX] = {};
  program_is_python = readlink("/proc/self/exe", program, sizeof program - 1) <= 0 ||
                      std::strstr(basename(program), "python");
  errno = saved_errno;
}

Caller caller_in(const spool::LoadedModule& module) {
  if (!module.path) return Caller::program;
  if (is_ignored_library(module.path)) return Caller::ignored;
  const std::uintptr_t interpreter = spool::python::interpreter_address();
  if (!interpreter || spool::module_at(interpreter).path != module.path) return Caller::program;
  // A program with the interpreter linked into it has clock reads of its own in the same module.
  return *module.path != '\0' || program_is_python ? Caller::python : Caller::program;
}

}  // namespace

bool is_ignored_library(const char* path) {
  const std::string_view name = basename(path);
  for (const char* prefix :
       {"libcuda.so", "libcudart", "libcupti", "libnvidia-", "libnvperf", "libnvrtc", "libnvJitLink",
        "libnccl", "libjemalloc", "libtcmalloc", "libmimalloc", "libtruelap_"}) {
    if (name.starts_with(prefix)) return true;
  }
  return false;
}

Caller classify_caller(std::uintptr_t address) {
  if (!spool::process.control) return Caller::ignored;
  std::atomic<std::uintptr_t>* free_slot = nullptr;
  for (std::size_t probe = 0; probe < 16 && !free_slot; ++probe) {
    auto& slot = known_callers[(caller_slot(address) + probe) % known_callers.size()];
    const std::uintptr_t entry = slot.load(std::memory_order_relaxed);
    if (entry >> 2 == address) return static_cast<Caller>(entry & 3);
    if (entry == 0) free_slot = &slot;
  }
  const Caller caller = caller_in(spool::module_at(address));
  if (free_slot)
    free_slot->store(address << 2 | static_cast<std::uintptr_t>(caller), std::memory_order_relaxed);
  return caller;
}

}  // namespace truelap::clocks
