#include "views/pages/pairing_dialog.h"

#include <QDialog>
#include <QFormLayout>
#include <QListWidget>

#include "views/common/qt_text.h"
#include "views/common/widgets.h"

namespace truelap::views {

void set_paired(spans::Overrides& options, const spans::SitePair& sites, bool paired) {
  std::erase(options.pair, sites);
  std::erase(options.unpair, sites);
  (paired ? options.pair : options.unpair).push_back(sites);
}

std::optional<spans::Overrides> ask_for_pairing(QWidget* parent, const std::vector<spans::ClockSite>& sites,
                                                spans::Overrides options) {
  QDialog dialog(parent);
  dialog.setWindowTitle("Pair clock reads");
  auto* form = new QFormLayout;
  const auto add_choice = [&](const char* title) {
    QComboBox* choice = make_choice(title);
    for (const spans::ClockSite& site : sites) {
      choice->addItem(plain(fmt::format("{}   {}, {}", site.location.text(), site.timer,
                                        counted(site.reads, "read", "reads"))));
    }
    form->addRow(title, choice);
    return choice;
  };
  QComboBox* start = add_choice("Start");
  QComboBox* stop = add_choice("Stop");
  stop->setCurrentIndex(std::min(1, stop->count() - 1));

  auto* rules = named(new QListWidget, "Rules");
  const auto show_rules = [&] {
    rules->clear();
    for (const spans::SitePair& pair : options.pair)
      rules->addItem(plain(pair.start + " to " + pair.stop + " is a stopwatch"));
    for (const spans::SitePair& pair : options.unpair)
      rules->addItem(plain(pair.start + " to " + pair.stop + " is not a stopwatch"));
  };
  const auto rule_button = [&](const char* title, bool paired) {
    QPushButton* button = make_button(title, [&, paired] {
      set_paired(options,
                 {sites[start->currentIndex()].location.text(), sites[stop->currentIndex()].location.text()},
                 paired);
      show_rules();
    });
    button->setEnabled(!sites.empty());
    return button;
  };
  QPushButton* remove = make_button("Remove rule", [&] {
    const int row = rules->currentRow();
    const auto pairs = std::ssize(options.pair);
    if (row >= pairs) options.unpair.erase(options.unpair.begin() + (row - pairs));
    if (row >= 0 && row < pairs) options.pair.erase(options.pair.begin() + row);
    show_rules();
  });
  QPushButton* apply = make_button(
      "Apply", [&] { dialog.accept(); }, "primary");
  dialog.setLayout(
      column_of({make_label("Where the program's subtractions were not seen, the pairs are inferred. "
                            "Your rules override that, and are remembered for this file.",
                            "hint"),
                 form, row_of({rule_button("Pair", true), rule_button("Unpair", false), nullptr}), rules,
                 row_of({remove, nullptr, make_button("Cancel", [&] { dialog.reject(); }), apply})},
                10, {16, 16, 16, 16}));
  apply->setDefault(true);
  dialog.resize(560, 380);
  show_rules();
  if (dialog.exec() != QDialog::Accepted) return {};
  return options;
}

}  // namespace truelap::views
