#include "capture/launch/debug_builds.h"

#include <fcntl.h>
#include <gelf.h>

#include <cstring>
#include <map>
#include <memory>

#include "capture/launch/descriptor.h"
#include "core/model/text.h"

namespace truelap::launch {
namespace {

// What nvcc 12 and 13 put in .nv_fatbin: a container for each source file, with an image for each target.
struct Container {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t size;
};

struct Image {
  std::uint32_t kind;
  std::uint32_t header_size;
  std::uint64_t size;
  std::array<std::uint32_t, 6> unused;
  std::uint64_t flags;
};

constexpr std::uint32_t container_magic = 0xBA55ED50;
constexpr std::uint64_t debug_flag = 2;
/// The linker adds an image with no kernel in it, which has the flag only if it was given -G itself.
constexpr std::uint64_t largest_empty_image = 2048;

/// Takes a header off the front, and returns what it heads.
template <class Header>
std::optional<std::string_view> take(std::string_view& bytes, Header& header) {
  if (bytes.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.header_size < sizeof header || header.header_size > bytes.size()) return std::nullopt;
  const std::string_view body = bytes.substr(header.header_size, header.size);
  bytes.remove_prefix(header.header_size + body.size());
  return body;
}

bool is_all_debug(std::string_view section) {
  bool any = false;
  Container container{};
  while (std::optional<std::string_view> images = take(section, container)) {
    if (container.magic != container_magic) return false;
    for (Image image{}; take(*images, image);) {
      if ((image.flags & debug_flag) == 0 && image.size > largest_empty_image) return false;
      any |= (image.flags & debug_flag) != 0;
    }
    section.remove_prefix(std::min(section.size(), section.find_first_not_of('\0')));
  }
  return any;
}

/// The innermost one that is not NVIDIA's driver, runtime or tracer.
const std::string* launching_module(const Trace& trace, SiteId site) {
  for (const FrameId id : trace.sites[site].frames) {
    const std::string& module = trace.frames[id].module;
    const std::string_view name = file_name(module);
    if (!name.starts_with("libcuda") && !name.starts_with("libcupti") && !name.starts_with("libtruelap"))
      return &module;
  }
  return nullptr;
}

}  // namespace

bool has_only_debug_kernels(const std::string& path) {
  elf_version(EV_CURRENT);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_begin(file.get(), ELF_C_READ_MMAP, nullptr),
                                                     elf_end);
  std::size_t names = 0;
  if (!elf || elf_getshdrstrndx(elf.get(), &names) != 0) return false;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header;
    const char* name =
        gelf_getshdr(section, &header) ? elf_strptr(elf.get(), names, header.sh_name) : nullptr;
    const Elf_Data* data =
        name && std::strcmp(name, ".nv_fatbin") == 0 ? elf_rawdata(section, nullptr) : nullptr;
    if (data && data->d_buf) return is_all_debug({static_cast<const char*>(data->d_buf), data->d_size});
  }
  return false;
}

void mark_debug_builds(Trace& draft) {
  std::map<std::string, bool> files;
  std::vector<bool> is_seen(draft.works.size());
  for (OperationId id = 0; id < draft.operations.size(); ++id) {
    const Operation operation = draft.operations[id];
    if (is_seen[operation.work] || operation.call == no_id) continue;
    is_seen[operation.work] = true;
    const SiteId site = draft.calls[operation.call].site;
    const std::string* module = site == no_id ? nullptr : launching_module(draft, site);
    if (draft.works[operation.work].kind != WorkKind::kernel || !module) continue;
    const auto [file, is_new] = files.try_emplace(*module);
    if (is_new) file->second = has_only_debug_kernels(*module);
    draft.works[operation.work].is_debug_build = file->second;
  }
}

}  // namespace truelap::launch
