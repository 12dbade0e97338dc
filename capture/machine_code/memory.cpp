#include "capture/machine_code/memory.h"

namespace truelap::machine_code {

Memory::Cells& Memory::own(Page& page) {
  if (page.cells.use_count() > 1) page.cells = std::make_shared<Cells>(*page.cells);
  return *page.cells;
}

const Cell* Memory::find(Location at, std::int64_t size) const {
  const Cell* found = nullptr;
  visit(at + -7, size + 7, [&](const Cell& cell) {
    if (!found && cell.offset + cell.size > at.offset) found = &cell;
  });
  return found;
}

void Memory::store(Location at, std::uint32_t size, const Value& value, std::uint32_t writer) {
  const Cell cell{at.offset, size, value.holds_read() ? writer : 0, value};
  while (const Cell* old = find(at, size)) {
    if (*old == cell) return;
    if (old->offset == at.offset && old->size == size) {
      Page& page = pages_[first_page(at) - pages_.begin()];
      const std::size_t index = old - page.cells->data();
      own(page)[index] = cell;
      return;
    }
    erase({at.base, old->offset}, 1);
  }
  auto page = pages_.begin() + (first_page(at) - pages_.begin());
  if (page == pages_.end() || page->start != page_of(at))
    page = pages_.insert(page, {page_of(at), std::make_shared<Cells>()});
  Cells& cells = own(*page);
  cells.insert(std::ranges::lower_bound(cells, at.offset, {}, &Cell::offset), cell);
}

void Memory::erase(Location from, std::int64_t size) {
  const auto is_inside = [&](const Cell& cell) {
    return cell.offset >= from.offset && cell.offset < from.offset + size;
  };
  auto page = pages_.begin() + (first_page(from) - pages_.begin());
  while (page != pages_.end() && page->start < from + size) {
    if (std::ranges::all_of(*page->cells, is_inside)) {
      page = pages_.erase(page);
      continue;
    }
    if (std::ranges::any_of(*page->cells, is_inside)) std::erase_if(own(*page), is_inside);
    ++page;
  }
}

std::shared_ptr<Memory::Cells> Memory::joined_cells(const std::shared_ptr<Cells>& mine,
                                                    const std::shared_ptr<Cells>& theirs) {
  if (mine == theirs) return mine;
  const Cells none;
  const Cells &left = mine ? *mine : none, &right = theirs ? *theirs : none;
  Cells both;
  both.reserve(std::max(left.size(), right.size()));
  for (auto one = left.begin(), other = right.begin(); one != left.end() || other != right.end();) {
    const bool in_left = other == right.end() || (one != left.end() && one->offset <= other->offset);
    const bool in_right = one == left.end() || (other != right.end() && other->offset <= one->offset);
    Cell cell = in_left ? *one : *other;
    cell.value = joined(in_left ? one->value : Value{}, in_right ? other->value : Value{});
    if (in_left && in_right && one->size != other->size) cell.size = std::min(one->size, other->size);
    if (!cell.value.holds_read()) cell.writer = 0;
    if (both.empty() || both.back().offset + both.back().size <= cell.offset) {
      both.push_back(cell);
    } else if (both.back().value.holds_read()) {
      both.back().value = Value::clash();
    }
    one += in_left;
    other += in_right;
  }
  if (both == left) return mine;
  return both == right ? theirs : std::make_shared<Cells>(std::move(both));
}

bool Memory::join(const Memory& other) {
  bool changed = false;
  auto theirs = other.pages_.begin();
  for (auto mine = pages_.begin(); mine != pages_.end() || theirs != other.pages_.end(); ++mine) {
    if (mine == pages_.end() || (theirs != other.pages_.end() && theirs->start < mine->start))
      mine = pages_.insert(mine, {theirs->start, nullptr});
    const bool in_both = theirs != other.pages_.end() && theirs->start == mine->start;
    if (mine->start.base & allocated_bit && !(in_both && mine->cells)) {
      changed = changed || in_both;
      if (in_both) mine->cells = theirs->cells;
    } else if (!in_both || mine->cells != theirs->cells) {
      std::shared_ptr<Cells> cells = joined_cells(mine->cells, in_both ? theirs->cells : nullptr);
      changed = changed || cells != mine->cells;
      mine->cells = std::move(cells);
    }
    theirs += in_both;
  }
  return changed;
}

bool Memory::operator==(const Memory& other) const {
  return std::ranges::equal(pages_, other.pages_, [](const Page& left, const Page& right) {
    return left.start == right.start && (left.cells == right.cells || *left.cells == *right.cells);
  });
}

}  // namespace truelap::machine_code
