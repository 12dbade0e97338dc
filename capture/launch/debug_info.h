#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/model/entities.h"

namespace truelap::launch {

/// The symbols and line tables of one executable or library. Addresses are as in the file.
class DebugInfo {
 public:
  /// A file that cannot be read gives frames with an offset only.
  DebugInfo(std::string path, bool read_file);
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;
  ~DebugInfo();

  /// The frames of the call that returns to this address, innermost first: one, or more if it was inlined.
  std::vector<Frame> frames_at(std::uint64_t return_address);

  bool is_python_interpreter() const;

 private:
  struct Tables;
  std::string path_;
  std::unique_ptr<Tables> tables_;
};

}  // namespace truelap::launch
