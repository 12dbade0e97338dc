#include "core/writers/escape.h"
#include "core/writers/writers.h"

namespace truelap::writers {

void write_csv(std::ostream& out, const document::Document& document) {
  write_csv_row(out, document.records.columns);
  document.records.rows([&out](const document::Records::Row& row) { write_csv_row(out, row); });
}

}  // namespace truelap::writers
