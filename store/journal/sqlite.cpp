#include "store/journal/sqlite.h"

#include <sqlite3.h>

#include "base/error.h"

namespace riddle {
namespace {

// To SQLite a null pointer is a null value.
const char* start_of(std::string_view text) { return text.empty() ? "" : text.data(); }

}  // namespace

Rows::~Rows() { ::sqlite3_reset(statement_); }

bool Rows::next() {
  const int status = ::sqlite3_step(statement_);
  database_.check(status);
  return status == SQLITE_ROW;
}

std::int64_t Rows::integer(int column) const { return ::sqlite3_column_int64(statement_, column); }

double Rows::number(int column) const { return ::sqlite3_column_double(statement_, column); }

std::string_view Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(::sqlite3_column_blob(statement_, column));
  return {bytes, static_cast<std::size_t>(::sqlite3_column_bytes(statement_, column))};
}

void Rows::bind_integer(int place, std::int64_t value) {
  database_.check(::sqlite3_bind_int64(statement_, place, value));
}

void Rows::bind(int place, double value) {
  database_.check(::sqlite3_bind_double(statement_, place, value));
}

void Rows::bind(int place, std::string_view text) {
  database_.check(::sqlite3_bind_text64(statement_, place, start_of(text), text.size(),
                                        copies_ ? SQLITE_TRANSIENT : SQLITE_STATIC, SQLITE_UTF8));
}

void Rows::bind(int place, Blob blob) {
  database_.check(::sqlite3_bind_blob64(statement_, place, start_of(blob.bytes), blob.bytes.size(),
                                        copies_ ? SQLITE_TRANSIENT : SQLITE_STATIC));
}

Database::Database(std::string path, std::chrono::milliseconds patience) : path_(std::move(path)) {
  sqlite3* connection = nullptr;
  const int status = ::sqlite3_open_v2(path_.c_str(), &connection,
                                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection, ::sqlite3_close_v2);
  check(status);
  ::sqlite3_busy_timeout(connection, static_cast<int>(patience.count()));
}

bool Database::has_moved() const {
  int moved = 0;
  ::sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

void Database::run_script(const std::string& sql) {
  check(::sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const char* cause = ::sqlite3_errmsg(connection_.get());
  const int code = ::sqlite3_system_errno(connection_.get());
  if (code != 0 && (status == SQLITE_CANTOPEN || status == SQLITE_IOERR))
    fail_system(path_, cause, {code, std::generic_category()});
  fail_at(path_, "{}", cause);
}

sqlite3_stmt* Database::prepared(std::string_view sql) {
  if (const auto known = statements_.find(sql); known != statements_.end())
    return known->second.get();
  sqlite3_stmt* statement = nullptr;
  check(::sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()),
                             &statement, nullptr));
  statements_.emplace(sql, std::shared_ptr<sqlite3_stmt>(statement, ::sqlite3_finalize));
  return statement;
}

SqlTransaction::SqlTransaction(Database& database, Kind kind) : database_(database) {
  database.run_script(kind == Kind::write ? "PRAGMA synchronous = NORMAL"
                                          : "PRAGMA synchronous = FULL");
  database.run("BEGIN IMMEDIATE");
}

SqlTransaction::~SqlTransaction() {
  sqlite3* connection = database_.connection_.get();
  if (::sqlite3_get_autocommit(connection) == 0)
    ::sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace riddle
