#pragma once

#include <QString>

#include "views/timeline/scene.h"

namespace truelap::views {

/// What is written on an item's bar.
QString label_of(const TimelineScene& scene, index::Mark mark, std::uint32_t id);

/// Equal for items with equal labels.
std::uint64_t label_key(const TimelineScene& scene, index::Mark mark, std::uint32_t id);

/// Rich text.
QString tooltip_of(const TimelineScene& scene, const index::Item& item);

/// Rich text for whatever lies at `point`; empty if nothing does.
QString tooltip_at(const TimelineScene& scene, QPointF point);

}  // namespace truelap::views
