#include <QComboBox>
#include <QLabel>
#include <QStackedLayout>

#include "core/sections/comparison.h"
#include "core/sections/step_charts.h"
#include "views/charts/bar_chart.h"
#include "views/charts/lanes_chart.h"
#include "views/common/data_table.h"
#include "views/common/qt_text.h"
#include "views/common/text_view.h"
#include "views/common/widgets.h"
#include "views/panels/panels.h"

namespace truelap::views {
namespace {

class ComparePanel : public Panel {
 public:
  explicit ComparePanel(Session& session)
      : Panel(session, "Compare", &Session::comparison_changed),
        notes_(new TextView(session, "About the comparison")) {
    pages_->addWidget(widget_of(row_of({{table_, 4}, {notes_, 1}})));
    pages_->addWidget(widget_of(row_of({{bars_, 1}, {parts_, 1}})));
    pages_->addWidget(widget_of(column_of({lanes_, nullptr})));
    totals_->setWordWrap(false);
    set_body(column_of({row_of({page_, {totals_, 1}}, 12, control_margins), {pages_, 1}}));
    connect(page_, &QComboBox::currentIndexChanged, pages_, &QStackedLayout::setCurrentIndex);
    table_->on_row([this](std::size_t row) {
      const runs::ComparedSubject& subject = this->session().compared()->comparison.subjects[row];
      describe(&subject);
      if (subject.b.empty()) return;
      const runs::RunValue value = subject.b.front();
      this->session().select_run(value.run);
      if (subject.subject.kind == runs::SubjectKind::stopwatch) this->session().select_stopwatch(value.item);
      if (subject.subject.kind == runs::SubjectKind::kernel)
        Q_EMIT this->session().kernel_requested(value.item);
    });
  }

 private:
  QString refresh() override {
    const Compared* compared = session().compared();
    if (compared == nullptr) return "Choose Compare to set this capture against an earlier one.";
    const std::optional<report::StepChanges>& steps = compared->steps;
    table_->set_data(sections::comparison_table(compared->comparison));
    describe(nullptr);
    totals_->setText(plain(compared->totals));
    bars_->set_bars(steps ? sections::step_change_bars(*steps)
                          : sections::comparison_bars(compared->comparison));
    parts_->setVisible(steps.has_value());
    if (steps) parts_->set_data(sections::step_change_key(*steps));
    lanes_->set_lanes(compared->aligned);
    page_->clear();
    page_->addItems({"Stopwatches and kernels", steps ? "What changed in a step" : "The largest changes"});
    if (steps) page_->addItem("One step of each");
    page_->setCurrentIndex(steps && session().run_report()->order.empty() ? 1 : 0);
    return {};
  }

  void describe(const runs::ComparedSubject* subject) {
    const Compared& compared = *session().compared();
    std::vector<document::Block> blocks{
        document::Section{compared.comparison.headline,
                          {document::Paragraph{fmt::format("The baseline (A) is {}. This capture is B.",
                                                           compared.baseline.toStdString())}}}};
    if (subject != nullptr) blocks.emplace_back(document::Paragraph{sections::cause_of(*subject)});
    std::ranges::move(sections::comparison_notes(compared.comparison), std::back_inserter(blocks));
    notes_->set_blocks(blocks);
  }

  std::optional<Figure> make_figure() override {
    if (bars_->bars().empty()) return std::nullopt;
    Figure figure = of_all_runs(page_->currentIndex() == 2 ? lanes_->figure() : bars_->figure());
    figure.subtitle = "A: " + session().compared()->baseline +
                      ". B: " + plain(file_name(session().capture()->path.toStdString())) + ", " +
                      figure.subtitle;
    return figure;
  }

  const DataTable* shown_table() const override {
    return page_->currentIndex() == 1 && !parts_->isHidden() ? parts_ : table_;
  }

  QComboBox* page_ = named(new QComboBox, "What to compare");
  QLabel* totals_ = named(make_label(), "Totals");
  QStackedLayout* pages_ = new QStackedLayout;
  DataTable* table_ = new DataTable("Comparison");
  TextView* notes_;
  BarChart* bars_ = new BarChart("Comparison chart");
  DataTable* parts_ = new DataTable("Changes in a step");
  LanesChart* lanes_ = new LanesChart("Aligned steps");
};

}  // namespace

Panel* make_compare_panel(Session& session) {
  return new ComparePanel(session);
}

}  // namespace truelap::views
