#include "capture/machine_code/elf_image.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>

namespace truelap::machine_code {
namespace {

/// Far more segments, dynamic tags or names in one hash chain than a linker writes.
constexpr std::size_t longest_elf_list = 256;
/// Several times as many as libtorch has.
constexpr std::uint64_t most_named_relocations = 1 << 20;
/// Version 1, with the encodings that every linker uses: 4-byte offsets from the table's own start.
constexpr std::array<std::uint8_t, 4> usual_unwinding_index{1, 0x1b, 0x03, 0x3b};

/// The first of `count` items for which `is_before` is false.
template <class IsBefore>
std::uint64_t first_not_before(std::uint64_t count, IsBefore is_before) {
  std::uint64_t low = 0;
  while (low < count) {
    const std::uint64_t middle = low + (count - low) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

}  // namespace

std::unique_ptr<ElfImage> ElfImage::open(const std::string& path) {
  if (std::endian::native != std::endian::little) return nullptr;
  // Opening a named pipe would otherwise wait for a writer.
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return nullptr;
  struct stat status {};
  const bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  const std::size_t size = is_file ? status.st_size : 0;
  void* start =
      size < sizeof(Elf64_Ehdr) ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (start == MAP_FAILED) return nullptr;

  auto image = std::make_unique<ElfImage>();
  image->mapping_ = std::shared_ptr<void>(start, [size](void* mapped) { munmap(mapped, size); });
  image->file_ = {static_cast<const char*>(start), size};
  Elf64_Ehdr& header = image->header_;
  std::memcpy(&header, start, sizeof header);
  if (!image->file_.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64 ||
      header.e_ident[EI_DATA] != ELFDATA2LSB || header.e_phnum > longest_elf_list || header.e_phoff > size ||
      header.e_phnum * sizeof(Elf64_Phdr) > size - header.e_phoff) {
    return nullptr;
  }
  std::uint64_t tags = 0;
  for (std::size_t index = 0; index < header.e_phnum; ++index) {
    Elf64_Phdr segment;
    std::memcpy(&segment, image->file_.data() + header.e_phoff + index * sizeof segment, sizeof segment);
    if (segment.p_type == PT_LOAD) {
      if (segment.p_offset > size || segment.p_filesz > size - segment.p_offset) return nullptr;
      image->segments_.push_back(segment);
    }
    if (segment.p_type == PT_DYNAMIC) tags = segment.p_vaddr;
    if (segment.p_type == PT_GNU_EH_FRAME) image->unwinding_index_ = segment.p_vaddr;
    if (segment.p_type == PT_GNU_RELRO)
      image->fixed_after_loading_ = {segment.p_vaddr, segment.p_vaddr + segment.p_memsz};
  }
  for (std::size_t index = 0; tags && index < longest_elf_list; ++index) {
    const auto tag = image->read<Elf64_Dyn>(tags + index * sizeof(Elf64_Dyn));
    if (!tag || tag->d_tag == DT_NULL) break;
    image->dynamic_[tag->d_tag] = tag->d_un.d_val;
  }
  return image;
}

const Elf64_Phdr* ElfImage::segment_at(std::uint64_t address) const {
  for (const Elf64_Phdr& segment : segments_)
    if (address - segment.p_vaddr < segment.p_memsz) return &segment;
  return nullptr;
}

std::string_view ElfImage::bytes_at(std::uint64_t address) const {
  const Elf64_Phdr* segment = segment_at(address);
  if (!segment || address - segment->p_vaddr >= segment->p_filesz) return {};
  return file_.substr(segment->p_offset, segment->p_filesz).substr(address - segment->p_vaddr);
}

std::uint64_t ElfImage::dynamic(std::int64_t tag) const {
  const auto found = dynamic_.find(tag);
  return found == dynamic_.end() ? 0 : found->second;
}

bool ElfImage::is_fixed_address(std::uint64_t number) const {
  return header_.e_type == ET_EXEC && segment_at(number);
}

std::string_view ElfImage::code_at(std::uint64_t address) const {
  const Elf64_Phdr* segment = segment_at(address);
  return segment && segment->p_flags & PF_X ? bytes_at(address) : std::string_view();
}

std::optional<std::int64_t> ElfImage::constant_at(std::uint64_t address, unsigned size) const {
  const Elf64_Phdr* segment = segment_at(address);
  if (!segment) return std::nullopt;
  if (segment->p_flags & PF_W && !(header_.e_type == ET_EXEC && fixed_after_loading_.holds(address)))
    return std::nullopt;
  switch (size) {
    case 1: return read<std::int8_t>(address);
    case 2: return read<std::int16_t>(address);
    case 4: return read<std::int32_t>(address);
    default: return read<std::int64_t>(address);
  }
}

std::optional<Extent> ElfImage::function_at(std::uint64_t address) const {
  struct Row {
    std::int32_t function, description;
  };
  const std::uint64_t table = unwinding_index_;
  if (!table || read<std::array<std::uint8_t, 4>>(table) != usual_unwinding_index) return std::nullopt;
  const auto row = [&](std::uint64_t index) {
    return read<Row>(table + 12 + index * sizeof(Row)).value_or(Row{});
  };
  const std::uint64_t after = first_not_before(read<std::uint32_t>(table + 8).value_or(0), [&](auto index) {
    return table + row(index).function <= address;
  });
  if (after == 0) return std::nullopt;
  const Row found = row(after - 1);
  // A description holds its length, its parent, the function's start and the function's size.
  const std::uint32_t size = read<std::uint32_t>(table + found.description + 12).value_or(0);
  const Extent function{table + found.function, table + found.function + size};
  return function.holds(address) ? std::optional(function) : std::nullopt;
}

std::string_view ElfImage::name_of(const Elf64_Sym& symbol) const {
  const std::string_view rest = bytes_at(dynamic(DT_STRTAB) + symbol.st_name);
  return rest.substr(0, rest.find('\0'));
}

void ElfImage::index_relocations() {
  indexed_ = true;
  const auto add = [&](std::uint64_t table, std::uint64_t first, std::uint64_t bytes) {
    const std::uint64_t end = std::min(bytes / sizeof(Elf64_Rela), first + most_named_relocations);
    for (std::uint64_t index = first; index < end; ++index) {
      const auto entry = read<Elf64_Rela>(table + index * sizeof(Elf64_Rela));
      if (!entry) break;
      if (ELF64_R_SYM(entry->r_info)) named_relocations_.emplace(entry->r_offset, *entry);
    }
  };
  add(dynamic(DT_RELA), dynamic(DT_RELACOUNT), dynamic(DT_RELASZ));
  add(dynamic(DT_JMPREL), 0, dynamic(DT_PLTRELSZ));
}

std::optional<Relocated> ElfImage::relocated_at(std::uint64_t address) {
  // With lazy binding the table of imported functions stays writable. It starts with three reserved words.
  const std::uint64_t imports = dynamic(DT_PLTGOT);
  const Extent lazy{imports, imports + (3 + dynamic(DT_PLTRELSZ) / sizeof(Elf64_Rela)) * 8};
  if (!fixed_after_loading_.holds(address) && !lazy.holds(address)) return std::nullopt;
  if (!indexed_) index_relocations();
  if (const auto found = named_relocations_.find(address); found != named_relocations_.end()) {
    const Elf64_Rela& entry = found->second;
    const auto symbol = read<Elf64_Sym>(dynamic(DT_SYMTAB) + ELF64_R_SYM(entry.r_info) * sizeof(Elf64_Sym));
    if (!symbol) return std::nullopt;
    if (symbol->st_shndx == SHN_UNDEF) return Relocated{name_of(*symbol), std::nullopt};
    return Relocated{name_of(*symbol), symbol->st_value + entry.r_addend};
  }
  // Linkers put the relative relocations first, in order of address.
  const auto relative = [&, table = dynamic(DT_RELA)](std::uint64_t index) {
    return read<Elf64_Rela>(table + index * sizeof(Elf64_Rela)).value_or(Elf64_Rela{});
  };
  const Elf64_Rela entry = relative(first_not_before(
      dynamic(DT_RELACOUNT), [&](auto index) { return relative(index).r_offset < address; }));
  if (entry.r_offset != address) return std::nullopt;
  return Relocated{{}, entry.r_addend};
}

std::optional<std::uint64_t> ElfImage::exported(std::string_view name) const {
  struct HashTable {
    std::uint32_t buckets, first_symbol, filter_words, filter_shift;
  };
  const std::uint64_t start = dynamic(DT_GNU_HASH);
  const auto table = read<HashTable>(start);
  if (!start || !table || table->buckets == 0) return std::nullopt;
  std::uint32_t hash = 5381;
  for (const unsigned char letter : name) hash = hash * 33 + letter;
  const std::uint64_t buckets = start + sizeof(HashTable) + table->filter_words * 8ULL;
  const std::uint64_t chains = buckets + table->buckets * 4ULL;
  const std::uint64_t first = read<std::uint32_t>(buckets + hash % table->buckets * 4ULL).value_or(0);
  for (std::uint64_t index = first; first && index < first + longest_elf_list; ++index) {
    const auto symbol = read<Elf64_Sym>(dynamic(DT_SYMTAB) + index * sizeof(Elf64_Sym));
    if (!symbol) break;
    if (symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
        name_of(*symbol) == name)
      return symbol->st_value;
    if (read<std::uint32_t>(chains + (index - table->first_symbol) * 4).value_or(1) & 1) break;
  }
  return std::nullopt;
}

}  // namespace truelap::machine_code
