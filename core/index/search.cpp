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

/// The first row of one table beyond `from` whose key is wanted.
template <class Key, class ItemOf>
std::optional<Item> next_in(const std::vector<Key>& keys, const std::vector<char>& wanted, ItemOf item_of,
                            const Item& from, bool backwards) {
  if (std::find(wanted.begin(), wanted.end(), 1) == wanted.end()) return {};
  std::int64_t low = 0;
  for (std::int64_t high = std::ssize(keys); low < high;) {
    const std::int64_t middle = (low + high) / 2;
    const auto order = search_order(item_of(middle)) <=> search_order(from);
    if (backwards ? std::is_lt(order) : std::is_lteq(order)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const int step = backwards ? -1 : 1;
  for (std::int64_t id = backwards ? low - 1 : low; id >= 0 && id < std::ssize(keys); id += step) {
    if (wanted[keys[id]]) return item_of(id);
  }
  return {};
}

}  // namespace

Search::Search(const Timeline& timeline, std::string_view text) : trace_(timeline.trace.get()) {
  for (const std::string& name : timeline.names) names_.push_back(contains_any_case(name, text));
  for (const Work& work : trace_->works) works_.push_back(names_[work.name]);
  for (const Api& api : trace_->apis) apis_.push_back(contains_any_case(api.name, text));
  count_matches();
}

Search::Search(const Timeline& timeline, WorkId work)
    : trace_(timeline.trace.get()),
      works_(trace_->works.size()),
      apis_(trace_->apis.size()),
      names_(trace_->names.size()) {
  works_[work] = 1;
  count_matches();
}

void Search::count_matches() {
  for (const WorkId work : trace_->operations.column<&Operation::work>()) count_ += works_[work];
  for (const ApiId api : trace_->calls.column<&Call::api>()) count_ += apis_[api];
  for (const NameId name : trace_->ranges.column<&Range::name>()) count_ += names_[name];
}

bool Search::matches(Mark mark, std::uint32_t id) const {
  if (is_operation(mark)) return works_[trace_->operations[id].work];
  if (is_call(mark)) return apis_[trace_->calls[id].api];
  return mark == Mark::range && names_[trace_->ranges[id].name];
}

std::optional<Item> Search::next(const Item& from, bool backwards) const {
  const Trace& trace = *trace_;
  const auto operation = [&](OperationId id) { return operation_item(trace, id); };
  const auto call = [&](CallId id) { return call_item(trace, id); };
  const auto range = [&](std::uint32_t id) { return Item{Mark::range, id, trace.ranges[id].interval()}; };
  const Time far_end = backwards ? Time::max() : Time::min();

  for (const Item& origin : {from, Item{.interval = {far_end, far_end}}}) {
    std::optional<Item> best;
    for (const auto& found :
         {next_in(trace.operations.column<&Operation::work>(), works_, operation, origin, backwards),
          next_in(trace.calls.column<&Call::api>(), apis_, call, origin, backwards),
          next_in(trace.ranges.column<&Range::name>(), names_, range, origin, backwards)}) {
      if (found && (!best || (search_order(*found) < search_order(*best)) != backwards)) best = found;
    }
    if (best) return best;
  }
  return {};
}

}  // namespace truelap::index
