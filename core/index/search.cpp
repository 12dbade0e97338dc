#include "core/index/search.h"

#include <algorithm>
#include <cctype>
#include <tuple>

namespace truelap::index {
namespace {

bool contains_any_case(std::string_view name, std::string_view text) {
  const auto same = [](unsigned char first, unsigned char second) {
    return std::tolower(first) == std::tolower(second);
  };
  return std::search(name.begin(), name.end(), text.begin(), text.end(), same) != name.end();
}

/// Orders all items, those that start together too, so that stepping visits each once.
auto search_order(const Item& item) {
  return std::tuple(item.interval.start, is_operation(item.mark) ? 0 : is_call(item.mark) ? 1 : 2, item.id);
}

/// One table, as a search sees it.
template <class KeyOf, class ItemOf>
struct Searched {
  std::uint32_t size;
  const std::vector<char>& wanted;
  const Detail* detail;
  KeyOf key_of;
  ItemOf item_of;

  std::uint64_t count() const {
    std::uint64_t all = 0;
    for (std::uint32_t id = 0; detail == nullptr && id < size; ++id) all += wanted[key_of(id)];
    for (const std::uint32_t some : matches_by_page()) all += some;
    return all;
  }

  /// The first row beyond `from` whose key is wanted.
  std::optional<Item> next(const Item& from, bool backwards) const {
    if (std::find(wanted.begin(), wanted.end(), 1) == wanted.end()) return {};
    const std::int64_t beyond = first_where(0, size, [&](std::uint32_t id) {
      const auto order = search_order(item_of(id)) <=> search_order(from);
      return backwards ? std::is_gteq(order) : std::is_gt(order);
    });
    const std::vector<std::uint32_t> by_page = matches_by_page();
    const int step = backwards ? -1 : 1;
    for (std::int64_t id = backwards ? beyond - 1 : beyond; id >= 0 && id < size; id += step) {
      if (const std::size_t page = detail ? id >> detail->pages().bits : 0; detail && by_page[page] == 0) {
        id = backwards ? detail->pages().first_row(page) : detail->pages().first_row(page + 1) - 1;
      } else if (wanted[key_of(id)]) {
        return item_of(id);
      }
    }
    return {};
  }

  std::vector<std::uint32_t> matches_by_page() const {
    if (detail == nullptr) return {};
    std::vector<std::uint32_t> matches(detail->pages().extents.size());
    const PageTallies& tallies = detail->outline().tallies;
    for (std::uint32_t at = 0; at < tallies.size(); ++at)
      matches[tallies[at].page] += wanted[tallies[at].what] ? tallies[at].rows : 0;
    return matches;
  }
};

template <class KeyOf, class ItemOf>
Searched(std::uint32_t, const std::vector<char>&, const Detail*, KeyOf, ItemOf) -> Searched<KeyOf, ItemOf>;

}  // namespace

template <class Visit>
void Search::for_each_table(Visit visit) const {
  const Trace& trace = *timeline_->trace;
  visit(Searched{trace.operations.size(), works_, timeline_->operation_detail.get(),
                 [&](OperationId id) { return trace.operations[id].work; },
                 [&](OperationId id) { return operation_item(trace, id); }});
  visit(Searched{trace.calls.size(), apis_, timeline_->call_detail.get(),
                 [&](CallId id) { return trace.calls[id].api; },
                 [&](CallId id) { return call_item(trace, id); }});
  visit(Searched{trace.ranges.size(), names_, nullptr,
                 [&](std::uint32_t id) { return trace.ranges[id].name; },
                 [&](std::uint32_t id) {
                   return Item{Mark::range, id, trace.ranges[id].interval()};
                 }});
}

Search::Search(const Timeline& timeline, std::string_view text) : timeline_(&timeline) {
  for (const std::string& name : timeline.names) names_.push_back(contains_any_case(name, text));
  for (const Work& work : timeline.trace->works) works_.push_back(names_[work.name]);
  for (const Api& api : timeline.trace->apis) apis_.push_back(contains_any_case(api.name, text));
  count_matches();
}

Search::Search(const Timeline& timeline, WorkId work)
    : timeline_(&timeline),
      works_(timeline.trace->works.size()),
      apis_(timeline.trace->apis.size()),
      names_(timeline.trace->names.size()) {
  works_[work] = 1;
  count_matches();
}

void Search::count_matches() {
  for_each_table([this](const auto& table) { count_ += table.count(); });
}

bool Search::matches(Mark mark, std::uint32_t id) const {
  if (is_operation(mark)) return works_[timeline_->work_of(id)];
  if (is_call(mark)) return apis_[timeline_->api_of(id)];
  return mark == Mark::range && names_[timeline_->trace->ranges[id].name];
}

std::optional<Item> Search::next(const Item& from, bool backwards) const {
  const Time far_end = backwards ? Time::max() : Time::min();

  for (const Item& origin : {from, Item{.interval = {far_end, far_end}}}) {
    std::optional<Item> best;
    for_each_table([&](const auto& table) {
      const std::optional<Item> found = table.next(origin, backwards);
      if (found && (!best || (search_order(*found) < search_order(*best)) != backwards)) best = found;
    });
    if (best) return best;
  }
  return {};
}

}  // namespace truelap::index
