#include "core/import/source_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/import/text/strings.h"
#include "core/model/error.h"

namespace truelap::importers {

SourceTable::SourceTable(const store::Database& database, std::string name,
                         std::initializer_list<std::string_view> columns, Progress progress)
    : name_(std::move(name)), progress_(std::move(progress)) {
  const std::vector<std::string> present = database.columns_of(name_);
  if (present.empty()) return;
  for (const std::string_view choices : columns) {
    std::string found;
    for (std::string_view rest = choices; !rest.empty() && found.empty(); rest = after(rest, "|")) {
      const std::string_view column = rest.substr(0, rest.find('|'));
      if (std::find(present.begin(), present.end(), column) != present.end())
        found = fmt::format("[{}]", column);
    }
    const bool is_noticed = choices.ends_with('?');
    if (found.empty() && is_noticed) missing_.emplace_back(choices.substr(0, choices.find('|')));
    if (found.empty() && !choices.ends_with('|') && !is_noticed)
      throw Error(fmt::format("its table {} has no column {}", name_, choices));
    is_required_.push_back(!choices.ends_with('|') && !found.empty());
    columns_.push_back(found.empty() ? "NULL" : found);
  }
  select_ = std::make_unique<store::Statement>(
      database.prepare(fmt::format("SELECT {} FROM {} NOT INDEXED", fmt::join(columns_, ","), name_)));
  constexpr std::int64_t usual_row_bytes = 24;
  const std::int64_t last =
      database.integer(fmt::format("SELECT _rowid_ FROM {} ORDER BY _rowid_ DESC LIMIT 1", name_));
  expected_rows_ = std::clamp<std::int64_t>(last, 0, database.file_size() / usual_row_bytes);
}

bool SourceTable::next() {
  if (!select_) return false;
  if (row_ % 65'536 == 0 && row_ < expected_rows_) progress_(static_cast<double>(row_) / expected_rows_);
  ++row_;
  try {
    return select_->step();
  } catch (const Error& cause) {
    throw Error(fmt::format("{}, at row {} of {}", cause.what(), row_, name_));
  }
}

std::int64_t SourceTable::operator[](int column) const {
  const store::Cell cell = (*select_)[column];
  const std::int64_t value = cell.integer();
  // NULL and text read as 0, so only then is the type worth a call.
  if (value != 0) return value;
  const store::Cell::Type type = cell.type();
  if (type == store::Cell::Type::text || type == store::Cell::Type::blob ||
      (type == store::Cell::Type::null && is_required_[column])) {
    throw Error(fmt::format("row {} of {} has no number in {}", row_, name_, columns_[column]));
  }
  return value;
}

SourceStrings::SourceStrings(const store::Database& database, const std::string& table,
                             std::string_view id_column)
    : table_(table) {
  for (SourceTable rows(database, table, {id_column, "value"}); rows.next();)
    strings_[rows[0]] = rows.text(1);
}

const std::string& SourceStrings::operator[](std::int64_t id) const {
  const auto place = strings_.find(id);
  if (place == strings_.end()) throw Error(fmt::format("it is damaged (string {} is not in {})", id, table_));
  return place->second;
}

std::string_view SourceStrings::or_number(std::int64_t id) {
  if (const auto place = strings_.find(id); place != strings_.end()) return place->second;
  return made_up_.try_emplace(id, fmt::format("unnamed {}", id)).first->second;
}

}  // namespace truelap::importers
