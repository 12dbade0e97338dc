#include "capture/launch/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <optional>

#include "core/model/text.h"

namespace truelap::launch {
namespace {

template <class Value>
struct AddressRange {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  Value value{};
  bool operator<(const AddressRange& other) const { return start < other.start; }
};
using DieRanges = std::vector<AddressRange<Dwarf_Die>>;

template <class Value>
AddressRange<Value>* range_holding(std::vector<AddressRange<Value>>& sorted, std::uint64_t address) {
  const auto after = std::upper_bound(sorted.begin(), sorted.end(), AddressRange<Value>{.start = address});
  return after != sorted.begin() && address < after[-1].end ? &after[-1] : nullptr;
}

void add_die_ranges(Dwarf_Die die, DieRanges& ranges) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;) {
    if (start != 0) ranges.push_back({start, end, die});  // The linker leaves discarded code at zero.
  }
}

/// A function's code may be described anywhere: a lambda's, inside a class inside another function.
void add_function_ranges(Dwarf_Die parent, DieRanges& ranges) {
  Dwarf_Die die;
  for (int end = dwarf_child(&parent, &die); end == 0; end = dwarf_siblingof(&die, &die)) {
    if (dwarf_tag(&die) == DW_TAG_subprogram) add_die_ranges(die, ranges);
    add_function_ranges(die, ranges);
  }
}

/// The calls inlined into `scope` that hold the address, outermost first.
std::vector<Dwarf_Die> inlined_calls(Dwarf_Die scope, std::uint64_t address) {
  std::vector<Dwarf_Die> calls;
  Dwarf_Die die;
  for (int end = dwarf_child(&scope, &die); end == 0;) {
    if (dwarf_haspc(&die, address) <= 0) {
      end = dwarf_siblingof(&die, &die);
      continue;
    }
    if (dwarf_tag(&die) == DW_TAG_inlined_subroutine) calls.push_back(die);
    scope = die;
    end = dwarf_child(&scope, &die);
  }
  return calls;
}

std::string function_of(Dwarf_Die& die) {
  Dwarf_Attribute attribute;
  for (const int name : {DW_AT_linkage_name, DW_AT_name}) {
    if (const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute)))
      return demangle(text);
  }
  return {};
}

Dwarf_Word number_of(Dwarf_Die& die, int name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &value);
  return value;
}

std::string source_path(Dwarf_Die& unit, const char* file) {
  if (!file) return {};
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  return (std::filesystem::path(folder ? folder : "") / file).lexically_normal();
}

/// The system's libraries are never the user's code, and unpacking their debug packages takes seconds.
int find_debug_file(Dwfl_Module* module, void** data, const char* name, Dwarf_Addr base, const char* file,
                    const char* link, GElf_Word checksum, char** found) {
  const std::string_view path = file ? file : "";
  if (path.starts_with("/usr/lib") || path.starts_with("/lib")) return -1;
  return dwfl_standard_find_debuginfo(module, data, name, base, file, link, checksum, found);
}

constexpr Dwfl_Callbacks file_callbacks{.find_debuginfo = find_debug_file,
                                        .section_address = dwfl_offline_section_address};

}  // namespace

// libdw's own lookups search the symbols one by one, and need an address index that clang does not write.
struct DebugInfo::Tables {
  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session{dwfl_begin(&file_callbacks), dwfl_end};
  std::vector<AddressRange<const char*>> symbols;
  DieRanges units;
  std::map<Dwarf_Off, DieRanges> functions_by_unit;
  Dwarf_Addr dwarf_bias = 0;
  bool is_python = false;

  void read(const std::string& path) {
    unsetenv("DEBUGINFOD_URLS");  // Or libdw would wait on the network.
    Dwfl_Module* module = dwfl_report_elf(session.get(), "", path.c_str(), -1, 0, true);
    dwfl_report_end(session.get(), nullptr, nullptr);
    if (!module) return;
    for (int index = dwfl_module_getsymtab(module) - 1; index > 0; --index) {
      GElf_Sym symbol;
      GElf_Addr start = 0;
      const char* name = dwfl_module_getsym_info(module, index, &symbol, &start, nullptr, nullptr, nullptr);
      if (!name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0) continue;
      symbols.push_back({start, start + symbol.st_size, name});
      is_python = is_python || std::strcmp(name, "PyCode_Addr2Line") == 0;
    }
    std::sort(symbols.begin(), symbols.end());
    for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &dwarf_bias));) {
      add_die_ranges(*unit, units);
    }
    std::sort(units.begin(), units.end());
  }

  std::optional<Dwarf_Die> function_at(Dwarf_Die& unit, std::uint64_t address) {
    const auto [place, is_new] = functions_by_unit.try_emplace(dwarf_dieoffset(&unit));
    if (is_new) {
      add_function_ranges(unit, place->second);
      std::sort(place->second.begin(), place->second.end());
    }
    const auto* function = range_holding(place->second, address);
    return function ? std::optional(function->value) : std::nullopt;
  }
};

DebugInfo::DebugInfo(std::string path, bool read_file)
    : path_(std::move(path)), tables_(std::make_unique<Tables>()) {
  if (read_file) tables_->read(path_);
}

DebugInfo::~DebugInfo() = default;

bool DebugInfo::is_python_interpreter() const {
  return tables_->is_python;
}

std::vector<Frame> DebugInfo::frames_at(std::uint64_t return_address) {
  Frame frame{.module = path_, .offset = return_address};
  if (const auto* symbol = range_holding(tables_->symbols, return_address - 1)) {
    frame.function = demangle(std::string(symbol->value, std::strcspn(symbol->value, "@")));
    frame.offset = return_address - symbol->start;
  }
  const std::uint64_t address = return_address - 1 - tables_->dwarf_bias;
  auto* holder = range_holding(tables_->units, address);
  if (!holder) return {frame};
  Dwarf_Die& unit = holder->value;
  if (Dwarf_Line* line = dwarf_getsrc_die(&unit, address)) {
    int number = 0;
    dwarf_lineno(line, &number);
    frame.file = source_path(unit, dwarf_linesrc(line, nullptr, nullptr));
    frame.line = static_cast<std::uint32_t>(number);
  }

  std::vector<Frame> frames;
  const std::optional<Dwarf_Die> function = tables_->function_at(unit, address);
  Dwarf_Files* files = nullptr;
  if (function && dwarf_getsrcfiles(&unit, &files, nullptr) == 0) {
    std::vector<Dwarf_Die> calls = inlined_calls(*function, address);
    for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
      frames.push_back(frame);
      frames.back().function = function_of(*call);
      frame.file =
          source_path(unit, dwarf_filesrc(files, number_of(*call, DW_AT_call_file), nullptr, nullptr));
      frame.line = static_cast<std::uint32_t>(number_of(*call, DW_AT_call_line));
    }
  }
  frames.push_back(frame);
  return frames;
}

}  // namespace truelap::launch
