// Floating point and NEON, in lanes of 8 bytes. A lane holds one double, one integer or one float.
#include <array>

#include "capture/machine_code/arm/translation.h"

namespace truelap::machine_code::arm {
namespace {

using enum Operation;

/// Emits what gives lane `index` of the result, into `to`.
class LaneTranslation {
 public:
  LaneTranslation(Translation& translation, unsigned index, const Operand& to)
      : translation_(translation), name_(translation.name), index_(index), to_(to) {}

  bool translate() { return move() || fuse() || compute(); }

 private:
  Operand lane(std::size_t part, unsigned index) const {
    return part < translation_.parts.size() ? translation_.parts[part].lane(index) : Operand{};
  }
  Operand source(std::size_t part) const { return lane(part, index_); }
  bool emit(Operation operation, const Operand& left, const Operand& right = {}) {
    translation_.emit(operation, to_, left, right, name_[0] == 'f');
    return true;
  }

  bool move() {
    if (translation_.is({"mov", "fmov", "ins", "umov", "smov", "dup"})) return emit(copy, source(1));
    if (name_ == "movi" && source(1).number == 0) return emit(copy, source(1));
    if (translation_.is({"zip1", "uzp1", "trn1", "zip2", "uzp2", "trn2"}))
      return emit(copy, lane(1 + index_, name_.ends_with('2')));
    if (name_ == "ext" && source(3).number == 8) return emit(copy, lane(1 + index_, 1 - index_));
    if (name_.find("cvt") != name_.npos || name_.starts_with("frint") || name_ == "fabs")
      return translation_.parts[0].lanes == translation_.parts[1].lanes && emit(convert, source(1));
    return false;
  }

  bool fuse() {
    const bool accumulates = translation_.is({"fmla", "fmls"});
    if (!accumulates && !translation_.is({"fmadd", "fmsub", "fnmadd", "fnmsub", "fnmul"})) return false;
    const Operand product = spare(2);
    Operand addend = accumulates ? source(0) : source(3);
    translation_.emit(multiply, product, source(1), source(2), true);
    if (name_.starts_with("fn"))
      translation_.emit(subtract, spare(3), {}, std::exchange(addend, spare(3)), true);
    return emit(translation_.is({"fmla", "fmadd", "fnmsub"}) ? add : subtract, addend, product);
  }

  bool compute() {
    constexpr std::array<std::pair<std::string_view, Operation>, 13> operations{{
        {"add", add},
        {"sub", subtract},
        {"fadd", add},
        {"fsub", subtract},
        {"fabd", subtract},
        {"fmul", multiply},
        {"fdiv", divide},
        {"fmin", either},
        {"fmax", either},
        {"fminnm", either},
        {"fmaxnm", either},
        {"shl", shift_left},
        {"sshr", shift_right_signed},
    }};
    if (translation_.is({"fneg", "neg"})) return emit(subtract, {}, source(1));
    if (translation_.is({"faddp", "addp"})) return emit(add, lane(1 + index_, 0), lane(1 + index_, 1));
    const auto* found = std::ranges::find(operations, name_, [](const auto& row) { return row.first; });
    return found != operations.end() && emit(found->second, source(1), source(2));
  }

  Translation& translation_;
  std::string_view name_;
  unsigned index_;
  Operand to_;
};

}  // namespace

void forget(Translation& translation, const Part& part) {
  if (part.operand.kind != Operand::Kind::in_register) return;
  if (!part.is_vector) return translation.emit(copy, part.operand);
  for (unsigned index = 0; index < 2 * part.listed; ++index)
    translation.emit(copy, Operand::of_register(vector_register((part.number + index / 2) % 32) + index % 2));
}

bool translate_real(Translation& translation) {
  const std::vector<Part>& parts = translation.parts;
  if (parts.size() < 2 || std::ranges::none_of(parts, &Part::is_vector)) return false;
  if (translation.is({"fcmp", "fcmpe"})) {
    translation.emit(compare, {}, translation.from(0), translation.from(1), true);
    return true;
  }
  const Part& result = parts[0];
  const bool clears = translation.name == "movi" && translation.from(1).number == 0;
  if (!clears && std::ranges::count(parts, 0, &Part::lanes) > 0) return false;
  // Through temporaries, since the sources may be lanes of the destination.
  const unsigned lanes = clears ? 2 : result.lanes;
  for (unsigned index = 0; index < lanes; ++index) {
    if (!LaneTranslation(translation, index, spare(index)).translate()) return false;
  }
  for (unsigned index = 0; index < lanes; ++index)
    translation.emit(copy, result.is_vector ? result.lane(index) : translation.to(), spare(index));
  if (result.is_vector && !result.is_element && lanes == 1)
    translation.emit(copy, result.lane(1), Operand::of_number(0));
  return true;
}

}  // namespace truelap::machine_code::arm
