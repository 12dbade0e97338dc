#include "capture/spool/modules.h"

#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>

#include <dlfcn.h>
#include <bit>
#include <span>
#include "capture/spool/thread_log.h"

namespace truelap::spool {

namespace {

/// glibc's dl_find_object, which older headers lack.
struct FoundObject {
  std::uint64_t flags;
  std::uintptr_t start;
  std::uintptr_t end;
  const link_map* map;
  void* unwinding_index;
  std::uint64_t reserved[7];
};
int (*find_object)(std::uintptr_t address, FoundObject* found) = nullptr;

int note_if_holder(dl_phdr_info* info, std::size_t /*size*/, void* data) {
  auto& module = *static_cast<LoadedModule*>(data);
  LoadedModule found{.bias = info->dlpi_addr};
  for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    const std::uintptr_t start = info->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_GNU_EH_FRAME) found.unwinding_index = std::bit_cast<void*>(start);
    if (segment.p_type == PT_LOAD && module.start - start < segment.p_memsz)
      found = {info->dlpi_name, found.bias, start, start + segment.p_memsz, found.unwinding_index};
  }
  if (found.path) module = found;
  return found.path != nullptr;
}

}  // namespace

void prepare_modules(void* libc) {
  find_object = reinterpret_cast<decltype(find_object)>(dlsym(libc, "_dl_find_object"));
  if (!find_object) dlerror();
}

LoadedModule module_at(std::uintptr_t address) {
  LoadedModule module{.start = address};
  if (FoundObject found; find_object && find_object(address, &found) == 0)
    return {found.map->l_name, found.map->l_addr, found.start, found.end, found.unwinding_index};
  if (!find_object && !process.is_fresh_from_fork.load(std::memory_order_relaxed))
    dl_iterate_phdr(note_if_holder, &module);
  return module;
}

/// The unwinder is linked in, because the program's own may take the loader's lock. It asks this, by glibc's
/// name.
extern "C" int find_object_for_unwinder(std::uintptr_t address, void* into) __asm__("_dl_find_object");
int find_object_for_unwinder(std::uintptr_t address, void* into) {
  const LoadedModule module = module_at(address);
  *static_cast<FoundObject*>(into) = {
      .start = module.start, .end = module.end, .unwinding_index = module.unwinding_index};
  return module.path ? 0 : -1;
}

void define_module(ThreadLog& log, std::uintptr_t address) {
  const std::uint64_t page_key = key_of(Key::module, 0, address / 4096);
  if (log.known(page_key)) return;
  log.define(page_key);
  const LoadedModule module = module_at(address);
  const std::uint64_t key = key_of(Key::module, module.start, module.end);
  if (!module.path || log.known(key)) return;
  log.define(key);

  char path[PATH_MAX] = {};
  const char* name = module.path;
  if (*name == '\0' && readlink("/proc/self/exe", path, sizeof path - 1) > 0) name = path;
  if (*name != '/' && realpath(module.path, path)) name = path;
  struct stat file {};
  stat(name, &file);
  log.append(records::Module{.modified = static_cast<std::uint32_t>(file.st_mtime),
                             .size = static_cast<std::uint64_t>(file.st_size),
                             .bias = module.bias,
                             .start = module.start,
                             .end = module.end},
             name);
}

}  // namespace truelap::spool
