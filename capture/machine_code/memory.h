// What a walk wrote to memory. Copies share their pages, so a branch costs little.
#pragma once

#include <algorithm>
#include <compare>
#include <memory>
#include <vector>

#include "capture/machine_code/value.h"

namespace truelap::machine_code {

struct Location {
  Symbol base = no_symbol;
  std::int64_t offset = 0;

  /// Offsets wrap at 48 bits, as addresses do, so that adding a size to one cannot overflow.
  static Location of(const Value& word) { return {word.symbol, word.offset << 16 >> 16}; }
  Location operator+(std::int64_t bytes) const { return {base, offset + bytes}; }
  auto operator<=>(const Location&) const = default;
};

struct Cell {
  std::int64_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t writer = 0;  ///< The low bits of the instruction's address, if it stored a read.
  Value value;

  bool operator==(const Cell&) const = default;
};

class Memory {
 public:
  /// A cell that overlaps these bytes.
  const Cell* find(Location at, std::int64_t size) const;
  void store(Location at, std::uint32_t size, const Value& value, std::uint32_t writer = 0);
  /// Of the cells that start in these bytes.
  void erase(Location from, std::int64_t size);
  /// Keeps what holds in both. Returns whether that changed anything.
  bool join(const Memory& other);
  std::size_t page_count() const { return pages_.size(); }
  bool operator==(const Memory& other) const;

  /// Calls `visitor(cell)` for the cells that start in these bytes.
  template <class Visitor>
  void visit(Location from, std::int64_t size, Visitor visitor) const {
    for (auto page = first_page(from); page != pages_.end() && page->start < from + size; ++page)
      for (const Cell& cell : *page->cells)
        if (cell.offset >= from.offset && cell.offset < from.offset + size) visitor(cell);
  }

  /// Calls `visitor(base, cell)` for every cell.
  template <class Visitor>
  void visit(Visitor visitor) const {
    for (const Page& page : pages_)
      for (const Cell& cell : *page.cells) visitor(page.start.base, cell);
  }

  /// Replaces each cell's value with `change(base, cell)`.
  template <class Change>
  void rewrite(Change change) {
    for (Page& page : pages_) {
      for (std::size_t index = 0; index < page.cells->size(); ++index) {
        const Value value = change(page.start.base, (*page.cells)[index]);
        if (value == (*page.cells)[index].value) continue;
        Cell& cell = own(page)[index];
        cell.value = value;
        if (!value.holds_read()) cell.writer = 0;
      }
    }
  }

  template <class IsGone>
  void erase_bases(IsGone is_gone) {
    std::erase_if(pages_, [&](const Page& page) { return is_gone(page.start.base); });
  }

 private:
  using Cells = std::vector<Cell>;
  struct Page {
    Location start;
    std::shared_ptr<Cells> cells;  ///< In order, and never none.
  };
  /// A usual stack frame takes a page or two, and a page is quick to copy.
  static constexpr std::int64_t page_size = 128;

  static Location page_of(Location at) { return {at.base, at.offset & -page_size}; }
  std::vector<Page>::const_iterator first_page(Location at) const {
    return std::partition_point(pages_.begin(), pages_.end(),
                                [start = page_of(at)](const Page& page) { return page.start < start; });
  }
  static Cells& own(Page& page);
  static std::shared_ptr<Cells> joined_cells(const std::shared_ptr<Cells>& mine,
                                             const std::shared_ptr<Cells>& theirs);

  std::vector<Page> pages_;
};

}  // namespace truelap::machine_code
