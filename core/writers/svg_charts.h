// Charts for the HTML page. Each is a <figure>, of bounded size however much it shows.
#pragma once

#include "core/document/chart.h"

namespace truelap::writers {

/// Goes on the page once, before any chart.
constexpr std::string_view chart_patterns =
    R"svg(<svg width="0" height="0" aria-hidden="true"><pattern id="hatch" width="6" height="6" )svg"
    R"svg(patternUnits="userSpaceOnUse" patternTransform="rotate(45)">)svg"
    R"svg(<rect width="3.5" height="6" fill="var(--paper)"/></pattern></svg>)svg";

/// The attribute that gives an element a tone, which the page's style sheet picks a shade of.
std::string tone_attribute(document::Tone tone);

std::string svg_figure(const document::Plot& plot);
std::string svg_figure(const document::Bars& bars);
std::string svg_figure(const document::Lanes& lanes);

}  // namespace truelap::writers
