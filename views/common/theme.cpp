#include "views/common/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPalette>
#include <QStyle>
#include <QToolTip>

namespace truelap::views {
namespace {

const Theme& dark_theme() {
  static const Theme dark{true,      0x171B22U, 0x1D222BU, 0x262C37U, 0x363E4BU,
                          0xE4E8EEU, 0x9AA4B3U, 0x7FA8FFU, 0x2A3850U};
  return dark;
}

const Theme* current_theme = &light_theme();

constexpr const char* style_rules = R"(
QToolBar { background: @window; border: 0; border-bottom: 1px solid @line; padding: 3px 6px; spacing: 2px; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 3px 7px; }
QToolButton:hover, QToolButton:checked { background: @selection; }
QToolButton:focus { border-color: @accent; }
QToolButton::menu-indicator { image: none; }
QMenuBar { background: @window; }
QMenuBar::item:selected { background: @selection; color: @text; }
QStatusBar { border-top: 1px solid @line; color: @muted; }
QStatusBar::item { border: 0; }
QSplitter::handle, QFrame[role=rule] { background: @line; }
QPushButton { background: @surface; border: 1px solid @line; border-radius: 5px; padding: 5px 14px; }
QPushButton:hover { background: @selection; }
QPushButton:focus { border-color: @accent; }
QPushButton[role=primary]:enabled { background: @accent; border-color: @accent; color: @surface; font-weight: 600; }
QPushButton[role=primary]:focus { border-color: @text; }
QStatusBar QPushButton { padding: 1px 10px; }
QLineEdit, QPlainTextEdit[role=field] { background: @surface; border: 1px solid @line; border-radius: 5px; padding: 3px 5px; }
QLineEdit:focus, QPlainTextEdit[role=field]:focus { border-color: @accent; }
QAbstractSpinBox QLineEdit, QComboBox QLineEdit { border: 0; padding: 0; }
QCheckBox::indicator:unchecked { width: 12px; height: 12px; border: 1px solid @muted; background: @surface; }
QCheckBox::indicator:unchecked:focus { border-color: @accent; }
QCheckBox::indicator:unchecked:disabled { border-color: @line; }
QTabWidget::pane { border: 0; border-top: 1px solid @line; }
QTabBar::tab { color: @muted; padding: 6px 8px; border: 0; border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: @text; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QTabBar::tab:focus { background: @selection; }
QHeaderView { background: @surface; }
QHeaderView::section { background: @surface; color: @muted; border: 0; border-bottom: 1px solid @line; padding: 3px 6px; }
QTableView { background: @surface; border: 0; padding: 0 6px; selection-background-color: @selection; selection-color: @text; }
QScrollBar { background: transparent; border: 0; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: @line; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::handle:hover { background: @muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QProgressBar { background: @line; border: 0; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
QToolTip { background: @surface; color: @text; border: 1px solid @line; padding: 5px; }
QLabel[role=hint] { color: @muted; }
QLabel[role=heading] { color: @muted; font-weight: 600; }
QLabel[role=answer] { font-weight: 600; }
QLabel[role=title] { font-size: 20pt; font-weight: 600; }
QLabel[role=banner] { background: @surface; border-bottom: 1px solid @line; padding: 7px 12px; }
QLabel[role=problem] { background: @alarm; border-radius: 5px; padding: 8px 10px; }
QListWidget[role=card] { border: 1px solid @line; border-radius: 6px; }
)";

QPalette palette_of(const Theme& colours) {
  QPalette palette(colours.raised, colours.window);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, mixed(colours.window, colours.muted, 0.65));
  }
  palette.setColor(QPalette::Base, colours.surface);
  palette.setColor(QPalette::ToolTipBase, colours.surface);
  palette.setColor(QPalette::AlternateBase, mixed(colours.surface, colours.raised, 0.5));
  palette.setColor(QPalette::PlaceholderText, mixed(colours.surface, colours.muted, 0.75));
  palette.setColor(QPalette::Highlight, colours.accent);
  palette.setColor(QPalette::HighlightedText, colours.surface);
  palette.setColor(QPalette::Link, colours.accent);
  return palette;
}

}  // namespace

const Theme& light_theme() {
  static const Theme light{false,     0xF5F6F8U, 0xFFFFFFU, 0xEFF1F5U, 0xD8DCE3U,
                           0x1C222CU, 0x5F6978U, 0x2759CFU, 0xE3EBFCU};
  return light;
}

const Theme& theme() {
  return *current_theme;
}

void apply_theme(bool dark) {
  current_theme = dark ? &dark_theme() : &light_theme();
  const Theme& colours = theme();
  QString rules = style_rules;
  for (const auto& [name, colour] : {std::pair{"@window", colours.window},
                                     {"@surface", colours.surface},
                                     {"@line", colours.line},
                                     {"@text", colours.text},
                                     {"@muted", colours.muted},
                                     {"@accent", colours.accent},
                                     {"@selection", colours.selection},
                                     {"@alarm", mixed(colours.surface, colours(tone::missed), 0.16)}}) {
    rules.replace(name, colour.name());
  }
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle("Fusion");
    QFont font = QApplication::font();
    font.setFamilies({"Inter", font.family()});
    // Shaping would turn the "128x128" of a kernel's name into "128×128".
    font.setStyleStrategy(QFont::PreferNoShaping);
    QApplication::setFont(font);
  }
  QApplication::setPalette(palette_of(colours));
  qApp->setStyleSheet(rules);
}

Tone tone_of(index::Mark mark) {
  switch (mark) {
    case index::Mark::kernel: return tone::kernel;
    case index::Mark::migration:
    case index::Mark::copy: return tone_of(Term::copies);
    case index::Mark::submit_call: return tone_of(Term::launch);
    case index::Mark::wait_call: return tone_of(Term::wait);
    case index::Mark::memory_call: return tone_of(Term::allocation);
    case index::Mark::setup_call: return tone_of(Term::setup);
    case index::Mark::other_call: return tone::neutral;
    case index::Mark::overhead: return tone_of(Term::tracer);
    case index::Mark::step: return tone::faint;
    case index::Mark::slow_step: return tone::missed;
    case index::Mark::gap: return tone::host;
    case index::Mark::sample: return {0xD5DBE5, 0x4A5362};
    case index::Mark::host_reading: return tone::host;
    case index::Mark::event_reading: return tone::event;
    case index::Mark::range:
    case index::Mark::range_reading: break;
  }
  return tone::range;
}

QColor mixed(const QColor& under, const QColor& over, double opacity) {
  const auto channel = [opacity](int from, int to) { return qRound(from + (to - from) * opacity); };
  return {channel(under.red(), over.red()), channel(under.green(), over.green()),
          channel(under.blue(), over.blue())};
}

QColor ink_on(const QColor& fill) {
  return qGray(fill.rgb()) > 125 ? QColor(0x14181FU) : QColor(Qt::white);
}

QFont chart_font(int pixels, bool bold) {
  QFont font = QApplication::font();
  font.setPixelSize(pixels);
  font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
  return font;
}

QFont code_font() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPointSizeF(QApplication::font().pointSizeF());
  return font;
}

}  // namespace truelap::views
