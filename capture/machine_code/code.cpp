#include "capture/machine_code/code.h"

#include "capture/machine_code/arm/decoder.h"
#include "capture/machine_code/x86/decoder.h"

namespace truelap::machine_code {
namespace {

/// A `switch` on a character has no more.
constexpr std::uint64_t most_cases = 256;
constexpr bool is_arm = registers::link != registers::none;

}  // namespace

Code::Code(const std::vector<std::string>& paths, Symbols& symbols)
    : paths_(paths), symbols_(symbols), decoder_(is_arm ? arm::make_decoder() : x86::make_decoder()) {}

ElfImage* Code::image(std::uint32_t module) {
  const auto [found, is_new] = images_.try_emplace(module);
  if (is_new && decoder_ && module < paths_.size()) {
    found->second = ElfImage::open(paths_[module]);
    if (found->second && found->second->machine() != (is_arm ? EM_AARCH64 : EM_X86_64)) found->second.reset();
  }
  return found->second.get();
}

const Instruction& Code::at(Address address) {
  const auto [found, is_new] = instructions_.try_emplace(address);
  if (is_new) {
    const ElfImage* file = image(address.module);
    found->second = file ? decoder_->decode(*file, address.address) : Instruction{.flow = Flow::trap};
  }
  return found->second;
}

Function* Code::function_at(Address address) {
  const auto [found, is_new] = function_of_.try_emplace(address);
  if (!is_new) return found->second;
  const ElfImage* file = image(address.module);
  if (const auto extent = file ? file->function_at(address.address) : std::nullopt)
    found->second =
        &functions_.try_emplace({address.module, extent->begin}, Function{address.module, *extent})
             .first->second;
  return found->second;
}

FlowGraph& Code::graph_of(Function& function) {
  if (function.graph) return *function.graph;
  return function.graph.emplace(*image(function.module), function.extent,
                                [&](std::uint64_t address) -> const Instruction& {
                                  return at({function.module, address});
                                });
}

const std::vector<std::uint64_t>& Code::globals_of(Function& function) {
  if (function.globals) return *function.globals;
  std::set<std::uint64_t> named;
  for (Address next = function.entry(); next.address < function.extent.end;) {
    const Instruction& instruction = at(next);
    if (instruction.size == 0) break;
    next.address += instruction.size;
    for (const Step& step : instruction.steps)
      for (const Operand* operand : {&step.to, &step.left, &step.right})
        if (operand->in_module) named.insert(operand->number);
  }
  return function.globals.emplace(named.begin(), named.end());
}

std::vector<Address> Code::cases_in(std::uint64_t table, unsigned entry_size, const Function& function) {
  const ElfImage& file = *image(function.module);
  const bool is_relative = entry_size == 4;
  std::set<Address> cases;
  for (std::uint64_t index = 0; index < most_cases; ++index) {
    const std::uint64_t slot = table + index * entry_size;
    const std::optional<std::int64_t> entry = file.constant_at(slot, entry_size);
    if (!entry) break;
    const std::uint64_t target = (is_relative ? table : 0) + *entry;
    // A rare case may lie in the function's cold part, so one stray entry does not end the table.
    if (function.extent.holds(target)) cases.insert({function.module, target});
    if (file.code_at(target).empty()) break;
  }
  return {cases.begin(), cases.end()};
}

std::optional<Address> Code::address_of(const Value& word) const {
  if (!word.is_symbolic() || symbols_[word.symbol].origin != Origin::module) return std::nullopt;
  return Address{static_cast<std::uint32_t>(symbols_[word.symbol].detail),
                 static_cast<std::uint64_t>(word.offset)};
}

std::optional<Value> Code::constant_at(Address address, unsigned size) {
  ElfImage* file = image(address.module);
  if (!file) return std::nullopt;
  const Value start = Value::word(Symbols::of_module(address.module));
  if (const auto slot = size == 8 ? file->relocated_at(address.address) : std::nullopt) {
    if (slot->address) return start.plus(*slot->address);
    const auto [found, is_new] = import_numbers_.try_emplace(slot->name, imports_.size());
    if (is_new) imports_.push_back(imported(*slot, address.module));
    return symbols_.named({.origin = Origin::import, .detail = found->second});
  }
  const std::optional<std::int64_t> number = file->constant_at(address.address, size);
  if (!number) return std::nullopt;
  return size == 8 && file->is_fixed_address(*number) ? start.plus(*number) : Value::number(*number);
}

Callee Code::imported(const Relocated& slot, std::uint32_t module) {
  const Role role = role_of(slot.name);
  if (role != Role::unknown) return {role};
  if (slot.address) return {role, Address{module, *slot.address}};
  for (const std::uint32_t provider : providers_)
    if (const auto address = image(provider)->exported(slot.name)) return {role, Address{provider, *address}};
  return {};
}

Callee Code::behind_stub(Address address) {
  const Instruction* first = &at(address);
  // A stub may start by marking itself as a target of indirect calls.
  if (first->flow == Flow::next && first->steps.empty())
    first = &at({address.module, address.address + first->size});
  const Operand& target = first->target;
  if (first->flow != Flow::jump || target.kind != Operand::Kind::in_memory || !target.in_module)
    return {Role::unknown, address};
  const std::optional<Relocated> slot = image(address.module)->relocated_at(target.number);
  return slot ? imported(*slot, address.module) : Callee{Role::unknown, address};
}

Callee Code::callee(const Value& target) {
  if (target.is_symbolic() && symbols_[target.symbol].origin == Origin::import)
    return imports_[symbols_[target.symbol].detail];
  const std::optional<Address> address = address_of(target);
  if (!address) return {};
  const auto [found, is_new] = callees_.try_emplace(*address);
  if (is_new) found->second = behind_stub(*address);
  return found->second;
}

}  // namespace truelap::machine_code
