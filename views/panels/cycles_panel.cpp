#include <QFormLayout>
#include <QLineEdit>
#include <QScrollArea>

#include <fmt/ranges.h>

#include "core/cycles/typed_numbers.h"
#include "core/model/error.h"
#include "core/sections/cycles.h"
#include "core/sections/kernels.h"
#include "views/charts/bar_chart.h"
#include "views/common/qt_text.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

struct TypedField {
  const char* title;
  const char* example;
  std::string cycles::TypedNumbers::*member;
};

constexpr std::array<TypedField, 7> typed_fields{{
    {"Elapsed cycles", "summed over SMs", &cycles::TypedNumbers::cycles},
    {"SMs", "such as 132", &cycles::TypedNumbers::sms},
    {"Clock", "such as 820MHz", &cycles::TypedNumbers::clock},
    {"Duration", "such as 2.18ms", &cycles::TypedNumbers::duration},
    {"Active cycles", "summed over SMs", &cycles::TypedNumbers::active_cycles},
    {"Transactions", "of 32 bytes", &cycles::TypedNumbers::transactions},
    {"Throughput", "such as 57GB/s", &cycles::TypedNumbers::throughput},
}};

QScrollArea* scrolling(QLayout* layout) {
  auto* area = new QScrollArea;
  area->setWidget(widget_of(layout));
  area->widget()->setAutoFillBackground(false);
  area->setBackgroundRole(QPalette::Base);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  return area;
}

class CyclesPanel : public Panel {
 public:
  explicit CyclesPanel(Session& session) : Panel(session, "Cycles", &Session::verdicts_changed) {
    auto* form = new QFormLayout;
    form->setVerticalSpacing(3);
    form->addRow(make_label("Typed numbers", "heading"));
    for (const TypedField& field : typed_fields) {
      auto* edit = named(new QLineEdit, field.title);
      edit->setPlaceholderText(field.example);
      form->addRow(field.title, edit);
      connect(edit, &QLineEdit::textEdited, this, [this, &field](const QString& text) {
        typed_.*field.member = text.trimmed().toStdString();
        draw();
      });
    }
    QScrollArea* side = scrolling(form);
    side->setFixedWidth(270);
    notes_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    set_body(row_of({{scrolling(column_of({column_of({kernel_, answer_}, 6, control_margins), bars_,
                                           column_of({notes_, nullptr}, 0, control_margins)})),
                      1},
                     side}));
    connect(kernel_, &QComboBox::activated, this, [this] { draw(); });
  }

 private:
  QString refresh() override {
    kernels_ = cycles::kernel_counts(session().capture()->capture);
    kernel_->clear();
    for (const cycles::KernelCounts& kernel : kernels_)
      kernel_->addItem(plain(sections::kernel_title(kernel.name, kernel.shape)));
    kernel_->setVisible(!kernels_.empty());
    draw();
    return {};
  }

  void draw() {
    bars_->set_bars({});
    answer_->clear();
    const bool typed = std::ranges::any_of(
        typed_fields, [this](const TypedField& field) { return !(typed_.*field.member).empty(); });
    if (kernels_.empty() && !typed) {
      notes_->setText(
          "This capture has no cycle counters. Record with hardware counters, open a file from Nsight "
          "Compute or nvprof, or type numbers on the right.");
      return;
    }
    std::vector<cycles::KernelCounts> chosen;
    if (!kernels_.empty()) chosen.push_back(kernels_[kernel_->currentIndex()]);
    try {
      const cycles::Reconciliation result =
          cycles::reconcile(cycles::with_typed_numbers(std::move(chosen), typed_).front());
      bars_->set_bars(sections::derivation_bars(result));
      QStringList notes;
      for (const std::string& note : sections::cycles_notes(result)) notes.append(qt(note));
      if (!result.missing.empty())
        notes.append(formatted("Type in what is missing: {}.", fmt::join(result.missing, ", ")));
      answer_->setText(notes.value(0));
      notes_->setText(notes.mid(1).join('\n'));
    } catch (const Error& error) {
      notes_->setText(error.what());
    }
  }

  std::optional<Figure> make_figure() override {
    if (bars_->bars().empty()) return {};
    Figure figure = bars_->figure();
    if (kernels_.empty()) figure.subtitle = "From typed numbers";
    return figure;
  }

  QComboBox* kernel_ = make_choice("Profiled kernel");
  QLabel* answer_ = make_label({}, "answer");
  QLabel* notes_ = named(make_label(), "What the counters say");
  BarChart* bars_ = new BarChart("Derived times");
  std::vector<cycles::KernelCounts> kernels_;
  cycles::TypedNumbers typed_;
};

}  // namespace

Panel* make_cycles_panel(Session& session) {
  return new CyclesPanel(session);
}

}  // namespace truelap::views
