#pragma once

#include <cstdint>

#include "capture/spool/process.h"

namespace truelap::spool {

class ThreadLog;

struct LoadedModule {
  const char* path = nullptr;  ///< Empty for the program itself; null if no module holds the address.
  std::uintptr_t bias = 0;
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;
  void* unwinding_index = nullptr;
};

/// Once, with a handle of the C library.
void prepare_modules(void* libc);

/// It takes no lock from glibc 2.35. Before that it takes one that a fork may leave held for ever, so a
/// forked child finds no module until it has started CUDA.
TRUELAP_EXPORT LoadedModule module_at(std::uintptr_t address);

/// Describes the module that holds `address` in the log, unless it is there.
void define_module(ThreadLog& log, std::uintptr_t address);

}  // namespace truelap::spool
