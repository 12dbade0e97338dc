// An ELF file as the loader sees it. Only program headers are used, so stripping changes nothing.
#pragma once

#include <elf.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace truelap::machine_code {

struct Extent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool holds(std::uint64_t address) const { return begin <= address && address < end; }
  std::uint64_t size() const { return end - begin; }
};

/// What the loader writes into a word: an address in this file, or else the address of an imported name.
struct Relocated {
  std::string_view name;
  std::optional<std::uint64_t> address;
};

/// Every access is checked against the file's size, since the file may be damaged.
class ElfImage {
 public:
  /// Null unless it is a little-endian 64-bit ELF file.
  static std::unique_ptr<ElfImage> open(const std::string& path);

  std::uint16_t machine() const { return header_.e_machine; }
  /// Whether a plain number in the code may be an address in this file.
  bool is_fixed_address(std::uint64_t number) const;
  /// To the end of the segment; empty if it is not executable.
  std::string_view code_at(std::uint64_t address) const;
  /// The signed integer there, if the program cannot change it.
  std::optional<std::int64_t> constant_at(std::uint64_t address, unsigned size) const;
  /// From the unwinding tables.
  std::optional<Extent> function_at(std::uint64_t address) const;
  /// Only for words that the program itself does not change.
  std::optional<Relocated> relocated_at(std::uint64_t address);
  std::optional<std::uint64_t> exported(std::string_view name) const;

 private:
  const Elf64_Phdr* segment_at(std::uint64_t address) const;
  std::string_view bytes_at(std::uint64_t address) const;
  std::string_view name_of(const Elf64_Sym& symbol) const;
  std::uint64_t dynamic(std::int64_t tag) const;
  void index_relocations();

  template <class Plain>
  std::optional<Plain> read(std::uint64_t address) const {
    const std::string_view bytes = bytes_at(address);
    if (bytes.size() < sizeof(Plain)) return std::nullopt;
    Plain plain;
    std::memcpy(&plain, bytes.data(), sizeof plain);
    return plain;
  }

  std::shared_ptr<void> mapping_;
  std::string_view file_;
  Elf64_Ehdr header_{};
  std::vector<Elf64_Phdr> segments_;
  Extent fixed_after_loading_;
  std::uint64_t unwinding_index_ = 0;
  std::unordered_map<std::int64_t, std::uint64_t> dynamic_;
  bool indexed_ = false;
  std::unordered_map<std::uint64_t, Elf64_Rela> named_relocations_;
};

}  // namespace truelap::machine_code
