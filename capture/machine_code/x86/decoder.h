#pragma once

#include <memory>

#include "capture/machine_code/instruction.h"

namespace truelap::machine_code::x86 {

/// For x86-64 with the System V calling convention. Null if Capstone was built without it.
std::unique_ptr<Decoder> make_decoder();

}  // namespace truelap::machine_code::x86
