#include "capture/launch/correlations.h"

#include "core/model/sort_pages.h"

namespace truelap::launch {

void Correlations::finish() {
  sort_pages(rows_, [](const Row&) {});
}

CallId Correlations::call_of(std::uint32_t correlation) {
  const auto matches = [&] { return next_ < rows_.size() && rows_[next_].start == time_at(correlation); };
  if (!matches()) next_ = rows_.first_from(time_at(correlation));
  return matches() ? rows_[next_++].call : no_id;
}

}  // namespace truelap::launch
