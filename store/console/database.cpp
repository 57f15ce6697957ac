#include "store/console/database.h"

#include <fcntl.h>

#include <array>

#include "base/files.h"
#include "store/journal/format.h"

namespace riddle {
namespace {

constexpr std::chrono::seconds kConsolesPatience{20};

// A released step never changes.
constexpr auto kConsoleMigrations = std::to_array<std::string_view>({R"(
CREATE TABLE accounts (name TEXT PRIMARY KEY, role TEXT, hash TEXT) WITHOUT ROWID;
CREATE TABLE changes (
  number INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER, author TEXT, kind TEXT, summary TEXT,
  steps BLOB, undone_by TEXT, undone_at INTEGER);
)"});

}  // namespace

Database open_console_database(const Settings& settings) {
  const ConsolePaths paths(settings.state);
  make_private_folder(settings.state);
  make_private_folder(paths.folder);
  // To close a descriptor of a database that is in use would take away this process's locks on it.
  if (is_missing(paths.database())) {
    const Descriptor file(::open(paths.database().c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600));
    if (file.get() < 0) fail_errno(paths.database(), "cannot write");
  }
  Database database(paths.database(), kConsolesPatience);
  database.run_script("PRAGMA secure_delete = ON");
  migrate(database, kConsoleMigrations);
  return database;
}

}  // namespace riddle
