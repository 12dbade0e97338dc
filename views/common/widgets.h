#pragma once

// Small builders for the widgets that every page uses.

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <functional>

namespace truelap::views {

/// Plain text that wraps. `role` picks a look from the theme: "hint", "heading", "title", "problem".
QLabel* make_label(const QString& text = {}, const char* role = "");

QPushButton* make_button(const QString& text, std::function<void()> on_click, const char* role = "");

/// A drop-down list whose entries, however long, do not widen the window.
QComboBox* make_choice(const QString& name);

/// Gives the widget the name by which screen readers, and tests, find it.
template <class Widget>
Widget* named(Widget* widget, const QString& name) {
  widget->setAccessibleName(name);
  widget->setObjectName(name);
  return widget;
}

/// A widget, a layout, or (null) stretchable space.
struct Part {
  Part(std::nullptr_t) {}
  Part(QWidget* part, int share = 0) : widget(part), stretch(share) {}
  Part(QLayout* part, int share = 0) : layout(part), stretch(share) {}

  QWidget* widget = nullptr;
  QLayout* layout = nullptr;
  int stretch = 1;
};

QBoxLayout* row_of(std::initializer_list<Part> parts, int spacing = 8, QMargins margins = {});
QBoxLayout* column_of(std::initializer_list<Part> parts, int spacing = 0, QMargins margins = {});
QWidget* widget_of(QLayout* layout);

/// The margins of a row of controls above a chart or table.
constexpr QMargins control_margins(12, 6, 12, 4);

}  // namespace truelap::views
