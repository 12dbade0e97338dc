#pragma once

// All that is known of one thing on the timeline.

#include "core/analysis/blame/activity.h"
#include "core/sections/sections.h"

namespace truelap::sections {

/// Linear in the run's operations or calls, which give it its place among its kind.
Section operation_details(const spans::Spans& spans, OperationId id);
Section call_details(const spans::Spans& spans, CallId id);
Section gap_details(const spans::Spans& spans, const blame::IdleGap& gap);
/// Anything else, with the stack that it has.
Section interval_details(const spans::Spans& spans, std::string name, Interval interval, SiteId site = no_id);

/// The user's innermost line of a stack, if it has one.
std::optional<Link> link_to_source(const spans::Spans& spans, SiteId site);
/// The stack that stands for a call: for a framework's thread, that of the thread that waits for it.
SiteId users_site(const spans::Spans& spans, CallId call);

}  // namespace truelap::sections
