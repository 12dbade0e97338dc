#pragma once

#include <QColor>
#include <QFont>

#include "core/index/stack.h"
#include "core/sections/palette.h"

namespace truelap::views {

namespace tone = document::tone;
using document::Tone;
using sections::tone_of;

struct Theme {
  bool dark = false;
  QColor window;
  QColor surface;  ///< Behind charts, lists and text.
  QColor raised;   ///< Behind headings and cards.
  QColor line;
  QColor text;
  QColor muted;
  QColor accent;
  QColor selection;

  QColor operator()(Tone tone) const { return QColor::fromRgb(dark ? tone.dark : tone.light); }
};

const Theme& light_theme();
/// The theme of the window.
const Theme& theme();
/// Restyles the whole application.
void apply_theme(bool dark);

Tone tone_of(index::Mark mark);

/// `over` laid on `under` with the given opacity.
QColor mixed(const QColor& under, const QColor& over, double opacity);
/// Black or white, whichever reads better on `fill`.
QColor ink_on(const QColor& fill);

/// Sized in pixels, so that a chart has one layout on every device.
QFont chart_font(int pixels = 12, bool bold = false);
QFont code_font();

}  // namespace truelap::views
