#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <vector>

namespace truelap::store {

/// Reserves room and asks for huge pages: filling a large column otherwise spends most of its time in page
/// faults.
template <class Value>
void reserve_large(std::vector<Value>& values, std::size_t size) {
  if (size <= values.capacity()) return;
  values.reserve(size);
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t bytes = size * sizeof(Value);
  if (bytes < 2 * huge_page) return;
  auto* const start = reinterpret_cast<char*>(values.data());
  const std::size_t skipped = huge_page - reinterpret_cast<std::uintptr_t>(start) % huge_page;
  madvise(start + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace truelap::store
