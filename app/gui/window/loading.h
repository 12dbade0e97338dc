#pragma once

// The slow steps between a file and the views. They touch no widget, so any thread may run them.

#include "views/common/session.h"

namespace truelap::gui {

/// Reads a capture or another profiler's file, and indexes its timelines. Throws Error.
std::shared_ptr<views::OpenCapture> read_capture(const QString& path, const Progress& progress = {});

std::shared_ptr<const views::Verdicts> judge(const Capture& capture, const spans::Overrides& options,
                                             const Progress& progress = {});

/// Throws Error.
std::shared_ptr<const views::Compared> compare_with(const QString& baseline, const views::Verdicts& verdicts,
                                                    const Progress& progress = {});

}  // namespace truelap::gui
