#include "views/common/widgets.h"

namespace truelap::views {
namespace {

QBoxLayout* box_of(QBoxLayout::Direction direction, std::initializer_list<Part> parts, int spacing,
                   QMargins margins) {
  auto* box = new QBoxLayout(direction);
  box->setSpacing(spacing);
  box->setContentsMargins(margins);
  for (const Part& part : parts) {
    if (part.widget != nullptr) {
      box->addWidget(part.widget, part.stretch);
    } else if (part.layout != nullptr) {
      box->addLayout(part.layout, part.stretch);
    } else {
      box->addStretch(part.stretch);
    }
  }
  return box;
}

}  // namespace

QLabel* make_label(const QString& text, const char* role) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setWordWrap(true);
  label->setProperty("role", role);
  return label;
}

QPushButton* make_button(const QString& text, std::function<void()> on_click, const char* role) {
  auto* button = named(new QPushButton(text), QString(text).remove('&').remove(u'…'));
  button->setProperty("role", role);
  QObject::connect(button, &QPushButton::clicked, button, std::move(on_click));
  return button;
}

QComboBox* make_choice(const QString& name) {
  auto* choice = named(new QComboBox, name);
  choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  choice->setMinimumContentsLength(20);
  return choice;
}

QBoxLayout* row_of(std::initializer_list<Part> parts, int spacing, QMargins margins) {
  return box_of(QBoxLayout::LeftToRight, parts, spacing, margins);
}

QBoxLayout* column_of(std::initializer_list<Part> parts, int spacing, QMargins margins) {
  return box_of(QBoxLayout::TopToBottom, parts, spacing, margins);
}

QWidget* widget_of(QLayout* layout) {
  auto* widget = new QWidget;
  widget->setLayout(layout);
  return widget;
}

}  // namespace truelap::views
