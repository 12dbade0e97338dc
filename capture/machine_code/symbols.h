// Names for numbers that are not known. Two addresses are the same if they have the same name and offset.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "capture/machine_code/value.h"

namespace truelap::machine_code {

inline std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  hash = (hash ^ more) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

enum class Origin : std::uint8_t {
  none,
  module,  ///< The load bias of module `detail`.
  import,  ///< The address of the name numbered `detail`.
  stack,   ///< This and the next three come to be at the point of a walk that `detail` stands for.
  allocation,
  result,   ///< Of a call that was not followed.
  guess,    ///< Of a value that was lost. It may equal a word with another name.
  content,  ///< What the memory at `first` plus `detail` held before any walk wrote there.
  sum,      ///< Of `first` and `second`.
  product,  ///< Of `first` and `detail`.
};

struct Definition {
  Origin origin = Origin::none;
  Symbol first = no_symbol;
  Symbol second = no_symbol;
  std::uint64_t detail = 0;

  bool is_made_by_walk() const { return origin >= Origin::stack && origin <= Origin::guess; }
  bool operator==(const Definition&) const = default;
};

class Symbols {
 public:
  /// Modules take the symbols from 1 on.
  explicit Symbols(std::size_t modules);

  static Symbol of_module(std::uint32_t module) { return module + 1; }
  /// Unknown if the name would be nested too deeply.
  Value named(const Definition& definition);
  const Definition& operator[](Symbol symbol) const { return entry(symbol).definition; }
  /// Whether it means the same in every strand.
  bool is_global(Symbol symbol) const { return entry(symbol).global; }
  bool is_stack(Symbol symbol) const { return entry(symbol).stack; }
  /// Whether it cannot be null.
  bool is_object(Symbol symbol) const;

  /// Of two words.
  Value sum(const Value& left, const Value& right);
  Value product(const Value& word, std::uint64_t factor);

 private:
  struct Entry {
    Definition definition;
    std::uint8_t depth = 0;
    bool global = true;
    bool stack = false;
  };
  struct Hash {
    std::size_t operator()(const Definition& key) const {
      return mixed(mixed(key.detail, static_cast<std::uint64_t>(key.origin)),
                   std::uint64_t{key.first} << 32 | key.second);
    }
  };

  const Entry& entry(Symbol symbol) const { return entries_[symbol & ~allocated_bit]; }

  std::vector<Entry> entries_;
  std::unordered_map<Definition, Symbol, Hash> known_;
};

}  // namespace truelap::machine_code
