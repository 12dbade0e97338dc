#pragma once

#include <memory>

#include "capture/machine_code/instruction.h"

namespace truelap::machine_code::arm {

/// For AArch64, in a build for it. Null if Capstone was built without it.
std::unique_ptr<Decoder> make_decoder();

}  // namespace truelap::machine_code::arm
