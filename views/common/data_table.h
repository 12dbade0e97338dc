#pragma once

#include <QTableView>
#include <functional>
#include <optional>
#include <vector>

#include "core/document/table.h"

class QSortFilterProxyModel;

namespace truelap::views {

/// A sortable, filterable table.
class DataTable : public QTableView {
 public:
  explicit DataTable(const QString& name);

  void set_data(document::Table table);
  /// A field that hides the rows without its text.
  QWidget* make_filter(const QString& name);
  /// Calls back with a row's number in the table when it becomes current.
  void on_row(std::function<void(std::size_t)> callback);

  /// The rows as filtered and sorted.
  QByteArray csv() const;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void share_spare_width();

  class Model;
  Model* model_;
  QSortFilterProxyModel* proxy_;
};

}  // namespace truelap::views
