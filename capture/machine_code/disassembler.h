#pragma once

#include <capstone/capstone.h>

#include "capture/machine_code/elf_image.h"

namespace truelap::machine_code {

/// Capstone, for one instruction set.
class Disassembler {
 public:
  Disassembler(cs_arch architecture, cs_mode mode) {
    if (cs_open(architecture, mode, &handle_) != CS_ERR_OK) return;
    cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    decoded_ = cs_malloc(handle_);
  }
  Disassembler(const Disassembler&) = delete;
  Disassembler& operator=(const Disassembler&) = delete;
  ~Disassembler() {
    if (decoded_) cs_free(decoded_, 1);
    cs_close(&handle_);
  }

  bool works() const { return decoded_ != nullptr; }
  csh handle() const { return handle_; }

  /// Valid until the next call. Null if there is no instruction that Capstone knows.
  const cs_insn* decode(const ElfImage& image, std::uint64_t address) {
    const std::string_view code = image.code_at(address);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(code.data());
    std::size_t size = code.size();
    return size > 0 && cs_disasm_iter(handle_, &bytes, &size, &address, decoded_) ? decoded_ : nullptr;
  }

 private:
  csh handle_ = 0;
  cs_insn* decoded_ = nullptr;
};

}  // namespace truelap::machine_code
