#include "core/store/database.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sqlite3.h>

#include <cstring>

#include "core/model/error.h"
#include "core/store/atomic_file.h"

namespace truelap::store {
namespace {

[[noreturn]] void throw_sqlite_error(sqlite3* database) {
  const int code = sqlite3_errcode(database);
  // SQLite also says so, without trying, when a damaged record claims an absurd size.
  if (code == SQLITE_NOMEM && errno != ENOMEM) throw Error("it is damaged (a record has an impossible size)");
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_TOOBIG) {
    throw Error(fmt::format("it is truncated or damaged ({})", sqlite3_errmsg(database)));
  }
  if ((code == SQLITE_CANTOPEN || code == SQLITE_IOERR) && sqlite3_system_errno(database) != 0) {
    throw Error(std::strerror(sqlite3_system_errno(database)));
  }
  throw Error(sqlite3_errmsg(database));
}

std::string uri_of(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char letter : std::filesystem::absolute(path).string()) {
    uri += fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return uri.replace(7, 3, "/");
}

}  // namespace

Cell::Type Cell::type() const {
  return static_cast<Type>(sqlite3_value_type(value_));
}
std::int64_t Cell::integer() const {
  return sqlite3_value_int64(value_);
}
double Cell::real() const {
  return sqlite3_value_double(value_);
}
std::string_view Cell::bytes() const {
  const void* data = type() == Type::blob ? sqlite3_value_blob(value_) : sqlite3_value_text(value_);
  if (data == nullptr) return "";
  return {static_cast<const char*>(data), static_cast<std::size_t>(sqlite3_value_bytes(value_))};
}

Statement::Statement(sqlite3_stmt* statement, std::int64_t budget)
    : statement_(statement, sqlite3_finalize), budget_(budget) {}

void Statement::spend(std::int64_t bytes) {
  budget_ -= bytes;
  if (budget_ < 0) throw Error("it is damaged (a table holds more than the file has room for)");
}

bool Statement::step() {
  const int code = sqlite3_step(statement_.get());
  if (code == SQLITE_DONE) return false;
  if (code != SQLITE_ROW) throw_sqlite_error(sqlite3_db_handle(statement_.get()));
  constexpr int smallest_row_bytes = 4;
  spend(smallest_row_bytes);
  return true;
}

int Statement::columns() const {
  return sqlite3_column_count(statement_.get());
}

Cell Statement::operator[](int column) const {
  return Cell(sqlite3_column_value(statement_.get(), column));
}

std::string_view Statement::text(int column) {
  const Cell cell = (*this)[column];
  const bool is_stored_whole = cell.type() == Cell::Type::text || cell.type() == Cell::Type::blob;
  const std::string_view bytes = cell.bytes();
  if (is_stored_whole) spend(std::ssize(bytes));
  return bytes;
}

Statement& Statement::bound(int code) {
  if (code != SQLITE_OK) throw Error(sqlite3_errstr(code));
  ++next_parameter_;
  return *this;
}
Statement& Statement::bind(std::int64_t value) {
  return bound(sqlite3_bind_int64(statement_.get(), next_parameter_, value));
}
Statement& Statement::bind_real(double value) {
  return bound(sqlite3_bind_double(statement_.get(), next_parameter_, value));
}
Statement& Statement::bind(std::string_view text) {
  // A null pointer would bind NULL.
  const char* data = text.empty() ? "" : text.data();
  return bound(
      sqlite3_bind_text64(statement_.get(), next_parameter_, data, text.size(), nullptr, SQLITE_UTF8));
}
Statement& Statement::bind_blob(std::string_view bytes) {
  return bound(sqlite3_bind_blob64(statement_.get(), next_parameter_, bytes.data(), bytes.size(), nullptr));
}
Statement& Statement::bind_null() {
  return bound(sqlite3_bind_null(statement_.get(), next_parameter_));
}

void Statement::run() {
  step();
  reset();
}

void Statement::reset() {
  sqlite3_reset(statement_.get());
  next_parameter_ = 1;
}

Database::Database(const std::filesystem::path& path, std::string_view options, int flags)
    : database_(nullptr, sqlite3_close_v2) {
  sqlite3* handle = nullptr;
  const std::string uri = uri_of(path).append(options);
  const int code =
      sqlite3_open_v2(uri.c_str(), &handle, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(handle);
  if (code != SQLITE_OK) throw_sqlite_error(handle);
}

Database Database::open_untrusted(const std::filesystem::path& path) {
  // `immutable` keeps SQLite from reading or making journals and locks beside the file.
  Database result(path, "?immutable=1", SQLITE_OPEN_READONLY);
  result.file_size_ = static_cast<std::int64_t>(std::filesystem::file_size(path));
  sqlite3* handle = result.database_.get();
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int feature : {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER,
                            SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_DQS_DML}) {
    sqlite3_db_config(handle, feature, 0, nullptr);
  }
  sqlite3_drop_modules(handle, nullptr);
  sqlite3_limit(handle, SQLITE_LIMIT_LENGTH,
                static_cast<int>(std::min<std::int64_t>(result.file_size_, INT32_MAX)));
  sqlite3_limit(handle, SQLITE_LIMIT_SQL_LENGTH, 100'000);
  sqlite3_limit(handle, SQLITE_LIMIT_EXPR_DEPTH, 50);
  // The file's header can ask for a cache of any size.
  result.execute("PRAGMA cell_size_check = ON; PRAGMA cache_size = -2000");
  return result;
}

void write_database(const std::filesystem::path& path, const std::function<void(Database&)>& fill) {
  replace_file(path, [&](const std::filesystem::path& temporary) {
    try {
      Database database(temporary, "?nolock=1", SQLITE_OPEN_READWRITE);
      // A file that fails is thrown away, so it needs no journal.
      database.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
      fill(database);
      database.execute("COMMIT");
    } catch (const Error& cause) {
      throw Error(fmt::format("cannot write {}: {}", path.string(), cause.what()));
    }
  });
}

Statement Database::prepare(const std::string& sql) const {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    throw_sqlite_error(database_.get());
  }
  return {statement, file_size_};
}

void Database::execute(const std::string& sql) {
  if (sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    throw_sqlite_error(database_.get());
  }
}

Statement Database::create_table(std::string_view name, std::span<const std::string> columns) {
  if (sqlite3_get_autocommit(database_.get()) != 0) execute("BEGIN");
  execute(fmt::format("CREATE TABLE {}({})", name, fmt::join(columns, ", ")));
  return prepare(
      fmt::format("INSERT INTO {} VALUES({})", name, fmt::join(std::vector(columns.size(), '?'), ",")));
}

std::int64_t Database::integer(const std::string& sql) const {
  Statement query = prepare(sql);
  return query.step() ? query[0].integer() : 0;
}

std::vector<std::string> Database::columns_of(std::string_view table) const {
  std::vector<std::string> names;
  // Even listing a view's columns compiles its SQL.
  Statement entry = prepare("SELECT rootpage FROM sqlite_master WHERE name = ? COLLATE NOCASE");
  for (entry.bind(table); entry.step();) {
    if (entry[0].integer() == 0)
      throw Error(fmt::format("its {} is a view or the like, not a stored table", table));
  }
  Statement query = prepare(fmt::format("PRAGMA table_xinfo({})", table));
  while (query.step()) {
    constexpr int name = 1;
    constexpr int hidden = 6;
    if (query[hidden].integer() != 0) throw Error(fmt::format("its table {} has a computed column", table));
    names.emplace_back(query.text(name));
  }
  return names;
}

}  // namespace truelap::store
