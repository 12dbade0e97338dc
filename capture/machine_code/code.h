// The process's machine code. Files are mapped, and instructions decoded, when a walk first needs them.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "capture/machine_code/elf_image.h"
#include "capture/machine_code/flow_graph.h"
#include "capture/machine_code/instruction.h"
#include "capture/machine_code/library_functions.h"
#include "capture/machine_code/subtractions.h"
#include "capture/machine_code/symbols.h"

namespace truelap::machine_code {

struct AddressHash {
  std::size_t operator()(const Address& at) const { return mixed(at.address, at.module); }
};

struct Callee {
  Role role = Role::unknown;
  std::optional<Address> code;
};

struct Function {
  std::uint32_t module = 0;
  Extent extent;
  /// The most instructions that were too few to get through it.
  std::int64_t known_to_exceed = 0;
  std::optional<std::vector<std::uint64_t>> globals;
  std::optional<FlowGraph> graph;

  Address entry() const { return {module, extent.begin}; }
};

class Code {
 public:
  Code(const std::vector<std::string>& paths, Symbols& symbols);

  /// Null for a file that cannot be followed.
  ElfImage* image(std::uint32_t module);
  /// Lets imported names resolve to this module. Only code that led to a read is worth following.
  void search_for_imports(std::uint32_t module) { providers_.insert(module); }

  const Instruction& at(Address address);
  Function* function_at(Address address);
  /// The function that made this call, which may be its last instruction.
  Function* caller_of(Address return_address) {
    return function_at({return_address.module, return_address.address - 1});
  }
  FlowGraph& graph_of(Function& function);
  /// The addresses in its own module that the function names.
  const std::vector<std::uint64_t>& globals_of(Function& function);
  /// The cases of a `switch` in `function`, if this is their table: of addresses, or of offsets from itself.
  std::vector<Address> cases_in(std::uint64_t table, unsigned entry_size, const Function& function);

  /// The module that a word points into.
  std::optional<Address> address_of(const Value& word) const;
  /// What the file or the loader fixes at this address.
  std::optional<Value> constant_at(Address address, unsigned size);
  /// Sees through the stubs of imported functions.
  Callee callee(const Value& target);

  std::int64_t decoded() const { return std::ssize(instructions_); }

 private:
  Callee imported(const Relocated& slot, std::uint32_t module);
  Callee behind_stub(Address address);

  const std::vector<std::string>& paths_;
  Symbols& symbols_;
  std::unique_ptr<Decoder> decoder_;
  std::unordered_map<std::uint32_t, std::unique_ptr<ElfImage>> images_;
  std::set<std::uint32_t> providers_;
  std::unordered_map<Address, Instruction, AddressHash> instructions_;
  std::unordered_map<Address, Function, AddressHash> functions_;
  std::unordered_map<Address, Function*, AddressHash> function_of_;
  std::unordered_map<Address, Callee, AddressHash> callees_;
  std::unordered_map<std::string_view, std::size_t> import_numbers_;
  std::vector<Callee> imports_;
};

}  // namespace truelap::machine_code
