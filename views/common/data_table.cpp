#include "views/common/data_table.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QSortFilterProxyModel>
#include <limits>
#include <sstream>

#include <QKeyEvent>
#include "core/writers/escape.h"
#include "views/common/qt_text.h"
#include "views/common/theme.h"
#include "views/common/widgets.h"

namespace truelap::views {

class DataTable::Model : public QAbstractTableModel {
 public:
  static constexpr int sort_role = Qt::UserRole;
  using QAbstractTableModel::QAbstractTableModel;

  const document::Table& table() const { return table_; }
  void set_table(document::Table table) {
    beginResetModel();
    table_ = std::move(table);
    endResetModel();
  }

  bool is_numeric(int column) const { return table_.columns[column].is_numeric(); }
  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
  }
  int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section >= columnCount({})) return {};
    if (role == Qt::TextAlignmentRole) return alignment(section);
    if (role == Qt::InitialSortOrderRole)
      return is_numeric(section) ? Qt::DescendingOrder : Qt::AscendingOrder;
    return role == Qt::DisplayRole ? plain(table_.columns[section].title) : QVariant();
  }

  QVariant data(const QModelIndex& index, int role) const override {
    const document::Cell& cell = table_.rows[index.row()][index.column()];
    switch (role) {
      case Qt::DisplayRole: return plain(cell.text);
      case Qt::ToolTipRole: return is_numeric(index.column()) ? QVariant() : plain_tooltip(plain(cell.text));
      case Qt::DecorationRole: return cell.swatch ? theme()(*cell.swatch) : QVariant();
      case Qt::TextAlignmentRole: return alignment(index.column());
      case sort_role:
        if (!is_numeric(index.column())) return plain(cell.text);
        return cell.number.value_or(std::numeric_limits<double>::lowest());
      default: return {};
    }
  }

 private:
  int alignment(int column) const {
    return (Qt::AlignVCenter | (is_numeric(column) ? Qt::AlignRight : Qt::AlignLeft)).toInt();
  }

  document::Table table_;
};

DataTable::DataTable(const QString& name) : model_(new Model(this)), proxy_(new QSortFilterProxyModel(this)) {
  named(this, name);
  proxy_->setSourceModel(model_);
  proxy_->setSortRole(Model::sort_role);
  proxy_->setFilterKeyColumn(-1);
  proxy_->setFilterCaseSensitivity(Qt::CaseInsensitive);
  setModel(proxy_);
  setFrameShape(NoFrame);
  setShowGrid(false);
  setWordWrap(false);
  setAlternatingRowColors(true);
  setTabKeyNavigation(false);
  setIconSize({10, 10});
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setMinimumSectionSize(56);
  horizontalHeader()->setResizeContentsPrecision(100);
  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);  // Newer Qt would reverse the rows otherwise.
  setSortingEnabled(true);
}

void DataTable::set_data(document::Table table) {
  model_->set_table(std::move(table));
  const std::vector<document::Column>& columns = model_->table().columns;
  for (int column = 0; column < std::ssize(columns); ++column) {
    if (columns[column].kind == document::Column::wide_words) continue;
    const int title = fontMetrics().horizontalAdvance(plain(columns[column].title)) + 16;
    setColumnWidth(column, std::min(std::max(title, sizeHintForColumn(column) + 12), 320));
  }
  share_spare_width();
}

void DataTable::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  share_spare_width();
}

/// Among the wide columns, each of which stays readable even if the table must then scroll.
void DataTable::share_spare_width() {
  constexpr int narrowest = 170;
  const std::vector<document::Column>& columns = model_->table().columns;
  std::vector<int> wide;
  int spare = viewport()->width();
  for (int column = 0; column < std::ssize(columns); ++column) {
    if (columns[column].kind == document::Column::wide_words)
      wide.push_back(column);
    else
      spare -= columnWidth(column);
  }
  for (const int column : wide)
    setColumnWidth(column, std::max(narrowest, spare / static_cast<int>(wide.size())));
}

namespace {

/// Esc empties it, and only then clears the window's selection.
class FilterField : public QLineEdit {
  bool event(QEvent* event) override {
    const bool is_key = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!is_key || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape || text().isEmpty())
      return QLineEdit::event(event);
    if (event->type() == QEvent::KeyPress) clear();
    event->accept();
    return true;
  }
};

}  // namespace

QWidget* DataTable::make_filter(const QString& name) {
  auto* filter = named(new FilterField, name);
  filter->setPlaceholderText(name);
  filter->setClearButtonEnabled(true);
  filter->setMaximumWidth(280);
  connect(filter, &QLineEdit::textChanged, proxy_, &QSortFilterProxyModel::setFilterFixedString);
  return filter;
}

void DataTable::on_row(std::function<void(std::size_t)> callback) {
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this, callback = std::move(callback)](const QItemSelection& selected) {
            if (!selected.empty()) callback(proxy_->mapToSource(selected.first().topLeft()).row());
          });
}

QByteArray DataTable::csv() const {
  const document::Table& table = model_->table();
  std::ostringstream out;
  std::vector<std::string> cells;
  cells.reserve(table.columns.size());
  for (const document::Column& column : table.columns) {
    cells.push_back(column.title + (column.kind == document::Column::time ? " (ns)" : ""));
  }
  writers::write_csv_row(out, cells);
  for (int shown = 0; shown < proxy_->rowCount(); ++shown) {
    const std::vector<document::Cell>& row = table.rows[proxy_->mapToSource(proxy_->index(shown, 0)).row()];
    for (int column = 0; column < std::ssize(row); ++column) {
      const document::Cell& cell = row[column];
      cells[column] = cell.number                  ? fmt::format("{}", *cell.number)
                      : model_->is_numeric(column) ? ""
                                                   : cell.text;
    }
    writers::write_csv_row(out, cells);
  }
  return QByteArray::fromStdString(out.str());
}

}  // namespace truelap::views
