#pragma once

#include "core/analysis/blame/charges.h"
#include "core/analysis/steps/steps.h"

namespace truelap::blame {

/// Plays consecutive steps again, by the order of their calls, streams and events, with one culprit taken
/// out. Kernels and all else keep their lengths. Returns the mean step.
Duration replay(const spans::Spans& spans, const HostTime& host, const work::Team& team,
                std::span<const steps::Step> steps, std::optional<Culprit> without);

}  // namespace truelap::blame
