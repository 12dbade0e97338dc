#pragma once

class QMenuBar;

namespace truelap::views {

/// Opens a sheet of every shortcut in the menus, with the timeline's own keys and gestures.
void show_shortcut_sheet(QMenuBar& menus);

}  // namespace truelap::views
