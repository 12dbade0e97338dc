#include "views/pages/shortcut_sheet.h"

#include <QDialog>
#include <QMenuBar>

#include "views/common/widgets.h"

namespace truelap::views {
namespace {

using SheetLines = std::vector<std::pair<QString, QString>>;

void collect_shortcuts(const QMenu& menu, SheetLines& lines) {
  for (const QAction* action : menu.actions()) {
    if (action->menu() != nullptr) collect_shortcuts(*action->menu(), lines);
    if (!action->shortcut().isEmpty())
      lines.emplace_back(action->shortcut().toString(QKeySequence::NativeText),
                         action->iconText().remove(u'…'));
  }
}

void add_section(QGridLayout& grid, const QString& title, const SheetLines& lines) {
  QLabel* heading = make_label(title, "heading");
  heading->setContentsMargins(0, 8, 0, 2);
  grid.addWidget(heading, grid.rowCount(), 0, 1, 2);
  for (const auto& [keys, meaning] : lines) {
    const int row = grid.rowCount();
    int column = 0;
    for (QLabel* label : {make_label(keys, "hint"), make_label(meaning)}) {
      label->setWordWrap(false);
      grid.addWidget(label, row, column++);
    }
  }
}

}  // namespace

void show_shortcut_sheet(QMenuBar& menus) {
  constexpr int rows_in_column = 12;
  auto* dialog = named(new QDialog(menus.window()), "Shortcuts");
  dialog->setWindowTitle("Shortcuts");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QBoxLayout* columns = row_of({}, 36, {24, 8, 24, 20});
  QGridLayout* grid = nullptr;
  const auto add = [&](const QString& title, const SheetLines& lines) {
    if (grid == nullptr || grid->rowCount() > rows_in_column) {
      grid = new QGridLayout;
      grid->setHorizontalSpacing(14);
      grid->setVerticalSpacing(4);
      columns->addLayout(column_of({grid, nullptr}));
    }
    add_section(*grid, title, lines);
  };
  for (const QAction* menu : menus.actions()) {
    SheetLines lines;
    collect_shortcuts(*menu->menu(), lines);
    if (!lines.empty()) add(menu->iconText(), lines);
  }
  add("In the timeline", {{"Drag", "Pan"},
                          {"Ctrl+wheel", "Zoom at the pointer"},
                          {"Shift+drag", "Measure a range"},
                          {"Double click", "Zoom to an item"},
                          {"Up, Down", "Choose a row"},
                          {"Space", "Collapse or pin it"},
                          {"Enter", "Select its middle item"}});
  dialog->setLayout(columns);
  dialog->show();
}

}  // namespace truelap::views
