// The rows of a large table, packed in pages. Those of a file are read when they are needed.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "core/model/packed_ints.h"
#include "core/model/time.h"

namespace truelap {

/// As many rows as a capture's chunk has.
constexpr unsigned usual_page_bits = 16;

struct Page {
  std::array<PackedInts, 9> columns;

  std::size_t bytes() const;
  std::size_t heap_bytes() const;
};

struct Outline;

/// Pages that can be dropped and read again. All those of the process share one budget of memory, and the one
/// that was asked for longest ago goes first.
class PageSource {
 public:
  /// `read` throws Error if the page is damaged. Several threads may call it at once.
  PageSource(std::size_t count, std::function<Page(std::size_t)> read,
             std::shared_ptr<const Outline> outline);
  PageSource(const PageSource&) = delete;
  PageSource& operator=(const PageSource&) = delete;
  ~PageSource();

  std::shared_ptr<const Page> page(std::size_t number) const;
  const std::shared_ptr<const Outline>& outline() const { return outline_; }

 private:
  struct Slots;

  std::unique_ptr<Slots> slots_;
  std::function<Page(std::size_t)> read_;
  std::shared_ptr<const Outline> outline_;
};

/// While one lives, only pages on the heap count, and the budget is a quarter of the machine's memory. It is
/// for work that goes over all the rows many times.
class RoomForPages {
 public:
  RoomForPages();
  RoomForPages(const RoomForPages&) = delete;
  RoomForPages& operator=(const RoomForPages&) = delete;
  ~RoomForPages();

  /// Whether reading more would drop others.
  bool is_full() const;
};

/// Gives the system back what has been freed. The allocator keeps what lies between things that stay.
void return_free_memory();

/// The bytes of the pages that are kept now.
std::size_t page_bytes();

/// A table's pages, whatever its columns.
struct Pages {
  unsigned bits = usual_page_bits;
  std::uint32_t rows = 0;
  std::uint64_t key = 0;          ///< With a page's number added, it names those contents within the process.
  std::vector<Interval> extents;  ///< Of each page, from its first row's start to its last end.
  std::vector<std::shared_ptr<const Page>> kept;  ///< Unless there is a source.
  std::shared_ptr<const PageSource> source;

  std::shared_ptr<const Page> page(std::size_t number) const;
  std::uint32_t first_row(std::size_t number) const {
    return static_cast<std::uint32_t>(std::min<std::size_t>(number << bits, rows));
  }
  /// Call after any change.
  void renew_key();
};

}  // namespace truelap
