// SQLite's C interface, with ownership and exceptions. Every failure is an Error that names the
// file.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/hash.h"

struct sqlite3;
struct sqlite3_stmt;

namespace riddle {

struct Blob {
  std::string_view bytes;
};

class Database;

/// One run of a statement. Text that it gives lasts until the next row.
class Rows {
 public:
  Rows(const Database& database, sqlite3_stmt* statement)
      : database_(database), statement_(statement) {}
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  template <class... Values>
  Rows(const Database& database, sqlite3_stmt* statement, bool copies, const Values&... values)
      : Rows(database, statement) {
    [[maybe_unused]] int place = 0;
    copies_ = copies;
    (bind(++place, values), ...);
  }
  ~Rows();

  bool next();
  std::int64_t integer(int column) const;
  double number(int column) const;
  /// Also for a blob. Empty for null.
  std::string_view text(int column) const;

 private:
  void bind(int place, std::integral auto value) {
    bind_integer(place, static_cast<std::int64_t>(value));
  }
  void bind_integer(int place, std::int64_t value);
  void bind(int place, double value);
  void bind(int place, std::string_view text);
  void bind(int place, Blob blob);

  const Database& database_;
  sqlite3_stmt* statement_;
  bool copies_ = true;
};

/// For one thread at a time. Values only ever go in as parameters.
class Database {
 public:
  /// The file must exist. A lock that another process has is waited for, for `patience`.
  Database(std::string path, std::chrono::milliseconds patience);

  const std::string& path() const { return path_; }
  /// Whether the path no longer leads to the open file.
  bool has_moved() const;

  /// The same statement cannot run twice at a time.
  template <class... Values>
  Rows query(std::string_view sql, const Values&... values) {
    return Rows(*this, prepared(sql), true, values...);
  }
  template <class... Values>
  void run(std::string_view sql, const Values&... values) {
    for (Rows rows(*this, prepared(sql), false, values...); rows.next();) {
    }
  }
  /// The first column of the first row; 0 if there is none.
  template <class... Values>
  std::int64_t integer(std::string_view sql, const Values&... values) {
    Rows rows(*this, prepared(sql), false, values...);
    return rows.next() ? rows.integer(0) : 0;
  }
  /// Several statements, without parameters.
  void run_script(const std::string& sql);

  /// Throws unless `status` is a success.
  void check(int status) const;

 private:
  friend class SqlTransaction;
  sqlite3_stmt* prepared(std::string_view sql);

  std::string path_;
  std::shared_ptr<sqlite3> connection_;
  StringMap<std::shared_ptr<sqlite3_stmt>> statements_;
};

/// Is rolled back unless it was committed.
class SqlTransaction {
 public:
  /// After `write`, a power cut may undo the commit, but damages nothing.
  enum class Kind : std::uint8_t { write, durable_write };

  SqlTransaction(Database& database, Kind kind);
  SqlTransaction(const SqlTransaction&) = delete;
  SqlTransaction& operator=(const SqlTransaction&) = delete;
  ~SqlTransaction();

  void commit() { database_.run("COMMIT"); }

 private:
  Database& database_;
};

}  // namespace riddle
