#pragma once

#include <numeric>
#include <queue>

#include "core/model/packed_list.h"
#include "core/model/paged_table.h"

namespace truelap {

/// Where each row of a table in pages went when it was sorted.
struct MovedRows {
  unsigned page_bits = 0;
  std::vector<IdList> by_page;  ///< Empty if none moved.

  std::uint32_t operator()(std::uint32_t id) const {
    const std::size_t page = id >> page_bits, row = id - (page << page_bits);
    return page < by_page.size() && row < by_page[page].size() ? by_page[page][row] : id;
  }
};

/// Sorts a table that was packed as it grew by its starts, keeping the order of ties, and calls
/// `change(Row&)` on the way. A page is opened when the merge comes to its first row and freed after its
/// last, so this needs little more memory than the table has.
template <class Table, class Change>
MovedRows sort_pages(Table& table, Change change) {
  table.pack_held();
  const Pages& pages = table.pages();
  struct Open {
    std::shared_ptr<const Page> page;
    std::vector<std::uint32_t> order, new_ids;
    std::size_t done = 0;

    Time start_at(std::uint32_t row) const { return time_at(page->columns[0][row]); }
  };
  std::vector<Open> all(pages.extents.size());
  using Next = std::pair<Time, std::size_t>;
  std::priority_queue<Next, std::vector<Next>, std::greater<>> queue;
  for (std::size_t number = 0; number < all.size(); ++number)
    queue.emplace(pages.extents[number].start, number);

  Table sorted;
  sorted.pack_as_it_grows(pages.bits);
  MovedRows moved{pages.bits, std::vector<IdList>(all.size())};
  while (!queue.empty()) {
    const std::size_t number = queue.top().second;
    queue.pop();
    Open& open = all[number];
    const std::uint32_t first = pages.first_row(number);
    if (!open.page) {
      open.page = pages.page(number);
      open.order.resize(pages.first_row(number + 1) - first);
      open.new_ids.resize(open.order.size());
      std::iota(open.order.begin(), open.order.end(), 0);
      const auto start_at = [&open](std::uint32_t row) { return open.start_at(row); };
      if (!std::ranges::is_sorted(open.order, {}, start_at))
        std::ranges::stable_sort(open.order, {}, start_at);
    }
    const auto next = [&] { return Next(open.start_at(open.order[open.done]), number); };
    for (; open.done < open.order.size() && (queue.empty() || next() < queue.top()); ++open.done) {
      auto row = table[first + open.order[open.done]];
      change(row);
      open.new_ids[open.order[open.done]] = sorted.push_back(row);
    }
    if (open.done < open.order.size()) {
      queue.push(next());
      continue;
    }
    for (const std::uint32_t id : open.new_ids) moved.by_page[number].push_back(id);
    open = {};
    table.drop_page(number);
  }
  sorted.pack_held();
  table = std::move(sorted);
  return moved;
}

}  // namespace truelap
