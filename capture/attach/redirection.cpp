#include "capture/attach/redirection.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <span>

#include "capture/clocks/callers.h"

namespace truelap::attach {
namespace {

#if defined(__aarch64__)
constexpr std::array import_kinds{R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT};
#else
constexpr std::array import_kinds{R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT};
#endif

struct Hook {
  const char* name;
  void* function;
};
constinit std::array<Hook, 11> hooks{{{"clock_gettime"},
                                      {"gettimeofday"},
                                      {"clock"},
                                      {"time"},
                                      {"timespec_get"},
                                      {"getrusage"},
                                      {"cuptiSubscribe"},
                                      {"cuptiSubscribe_v2"},
                                      {"cuptiActivityRegisterCallbacks"},
                                      {"cuptiActivityRegisterTimestampCallback"},
                                      {"cuptiFinalize"}}};

struct Change {
  void** slot;
  void* before;
  void* hook;
  bool is_read_only;
};
/// A module has at most one or two for each hook. Imports beyond these are left as they are.
constinit std::array<Change, 4096> changes{};
constinit std::size_t change_count = 0;

void find_hooks() {
  Dl_info own{};
  dladdr(std::bit_cast<void*>(&clocks::is_ignored_library), &own);
  void* library = dlopen(own.dli_fname, RTLD_NOW | RTLD_NOLOAD);
  for (Hook& hook : hooks) {
    // The hook goes on to the next definition. If the program has put another first, as libfaketime does, it
    // would get other values.
    const void* next = dlsym(dlopen("libc.so.6", RTLD_NOW | RTLD_NOLOAD), hook.name);
    hook.function = !next || next == dlsym(RTLD_DEFAULT, hook.name) ? dlsym(library, hook.name) : nullptr;
  }
  dlerror();
}

bool store(const Change& change, void* value) {
  const auto size = static_cast<std::uintptr_t>(getpagesize());
  void* page = std::bit_cast<void*>(std::bit_cast<std::uintptr_t>(change.slot) & -size);
  if (change.is_read_only && mprotect(page, size, PROT_READ | PROT_WRITE) != 0) return false;
  std::atomic_ref(*change.slot).store(value);
  if (change.is_read_only) mprotect(page, size, PROT_READ);
  return true;
}

std::span<const ElfW(Phdr)> segments_of(const dl_phdr_info& module) {
  return {module.dlpi_phdr, module.dlpi_phnum};
}

const ElfW(Phdr) * segment_at(const dl_phdr_info& module, std::uint32_t type, const void* place) {
  const std::uintptr_t address = std::bit_cast<std::uintptr_t>(place) - module.dlpi_addr;
  for (const auto& segment : segments_of(module)) {
    // The loader protects whole pages only, and so not the last part of such a segment.
    const std::uintptr_t end = segment.p_vaddr + segment.p_memsz;
    const std::uintptr_t step = type == PT_GNU_RELRO ? getpagesize() : 1;
    if (segment.p_type == type && segment.p_vaddr <= address && address < end / step * step) return &segment;
  }
  return nullptr;
}

/// The entries of a module's dynamic section that say what it imports.
class Imports {
 public:
  explicit Imports(const dl_phdr_info& module) : bias_(module.dlpi_addr) {
    for (const auto& segment : segments_of(module)) {
      if (segment.p_type != PT_DYNAMIC) continue;
      for (auto* entry = std::bit_cast<const ElfW(Dyn)*>(bias_ + segment.p_vaddr); entry->d_tag != DT_NULL;
           ++entry) {
        if (entry->d_tag < DT_NUM) values_[entry->d_tag] = entry->d_un.d_val;
        if (entry->d_tag == DT_RELACOUNT) unnamed_ = entry->d_un.d_val;
      }
    }
  }

  /// Calls `visit(name, slot)`.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto relocations :
         {table(DT_JMPREL, DT_PLTRELSZ), table(DT_RELA, DT_RELASZ).subspan(unnamed_)}) {
      for (const ElfW(Rela) & relocation : relocations) {
        if (std::ranges::count(import_kinds, ELF64_R_TYPE(relocation.r_info)) == 0) continue;
        const ElfW(Sym)& symbol = address<ElfW(Sym)>(DT_SYMTAB)[ELF64_R_SYM(relocation.r_info)];
        if (symbol.st_shndx == SHN_UNDEF)
          visit(address<char>(DT_STRTAB) + symbol.st_name,
                std::bit_cast<void**>(bias_ + relocation.r_offset));
      }
    }
  }

 private:
  /// The loader has added the bias, unless the section is read-only.
  template <class Entry>
  const Entry* address(int tag) const {
    return std::bit_cast<const Entry*>(values_[tag] + (values_[tag] < bias_ ? bias_ : 0));
  }
  std::span<const ElfW(Rela)> table(int start, int size) const {
    return {address<ElfW(Rela)>(start), values_[size] / sizeof(ElfW(Rela))};
  }

  std::uintptr_t bias_;
  std::array<std::uintptr_t, DT_NUM> values_{};
  std::size_t unnamed_ = 0;  // Relocations of no symbol, which come first.
};

int redirect_module(dl_phdr_info* module, std::size_t /*size*/, void* /*data*/) {
  if (clocks::is_ignored_library(module->dlpi_name)) return 0;
  Imports(*module).for_each([module](const char* name, void** slot) {
    const auto* hook =
        std::ranges::find_if(hooks, [name](const Hook& one) { return std::strcmp(one.name, name) == 0; });
    // A null slot is a weak import of something absent, which the module tests for.
    if (hook == hooks.end() || !hook->function || !*slot || *slot == hook->function ||
        change_count == changes.size())
      return;
    const Change change{slot, *slot, hook->function, segment_at(*module, PT_GNU_RELRO, slot) != nullptr};
    if (store(change, change.hook)) changes[change_count++] = change;
  });
  return 0;
}

/// A module may have been unloaded meanwhile.
int restore_module(dl_phdr_info* module, std::size_t /*size*/, void* /*data*/) {
  for (const Change& change : std::span(changes).first(change_count)) {
    if (segment_at(*module, PT_LOAD, static_cast<void*>(change.slot)) && *change.slot == change.hook)
      store(change, change.before);
  }
  return 0;
}

}  // namespace

void redirect_imports() {
  find_hooks();
  dl_iterate_phdr(redirect_module, nullptr);
}

void restore_imports() {
  dl_iterate_phdr(restore_module, nullptr);
  change_count = 0;
}

}  // namespace truelap::attach
