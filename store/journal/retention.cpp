#include "store/journal/retention.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/clock.h"
#include "store/journal/recorder.h"
#include "store/journal/search.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxEntriesAtOnce = 2000;
constexpr std::size_t kMaxPagesAtOnce = 500;
constexpr std::size_t kUsualRowBytes = 700;

std::size_t log_bytes(const JournalSettings& settings) {
  return std::min<std::size_t>(settings.max_size / 32, 16 << 20);
}

// The log passes its bound by a batch before it is emptied.
std::size_t room_in(const JournalSettings& settings) {
  return settings.max_size - 2 * log_bytes(settings);
}

EntryId oldest_allowed(const JournalSettings& settings) {
  return id_for_now() - static_cast<EntryId>(settings.days * kSecondsPerDay * kIdsPerSecond);
}

// The files go first, since on a full disk the database needs the room.
void remove_bundles(Database& database, const JournalPaths& paths, EntryId last) {
  bool has_any = false;
  for (Rows row = database.query("SELECT id FROM bundles WHERE id <= ?", last); row.next();) {
    ::unlink(paths.bundle(row.integer(0)).c_str());
    has_any = true;
  }
  if (has_any) database.run("DELETE FROM bundles WHERE id <= ?", last);
}

bool remove_expired(Database& database, const JournalPaths& paths, const JournalSettings& settings,
                    const std::function<void(const JournalEntry&)>& on_expiry) {
  std::vector<EntryId> ids;
  std::vector<JournalEntry> held;
  const EntryId oldest = oldest_allowed(settings);
  for (Rows row = database.query("SELECT id, held FROM messages LEFT JOIN files USING (id) WHERE "
                                 "id < ? ORDER BY id LIMIT ?",
                                 oldest, kMaxEntriesAtOnce);
       row.next();) {
    ids.push_back(row.integer(0));
    if (auto entry = row.integer(1) == 0 ? std::nullopt : read_entry(database, ids.back()))
      held.push_back(std::move(*entry));
  }
  const bool has_more = ids.size() == kMaxEntriesAtOnce;
  remove_entries(database, paths, ids);
  std::ranges::for_each(held, on_expiry);
  remove_bundles(database, paths, has_more ? ids.back() : oldest - 1);
  return has_more;
}

bool remove_oldest(Database& database, const JournalPaths& paths, std::size_t bytes) {
  std::vector<EntryId> ids;
  for (Rows row = database.query(
           "SELECT id, coalesce(size, copy_size) FROM messages LEFT JOIN files USING (id) "
           "WHERE held IS NOT 1 ORDER BY id LIMIT ?",
           kMaxEntriesAtOnce);
       bytes > 0 && row.next();) {
    ids.push_back(row.integer(0));
    bytes -= std::min<std::size_t>(bytes, row.integer(1) + kUsualRowBytes);
  }
  remove_entries(database, paths, ids);
  remove_bundles(database, paths, ids.empty() ? id_for_now() : ids.back());
  return !ids.empty();
}

// After a burst, the log would keep its size until the next write. No reader is waited for.
void cut_log_if_large(Database& database, const JournalSettings& settings) {
  std::error_code missing;
  const std::size_t size = std::filesystem::file_size(database.path() + "-wal", missing);
  if (missing || size <= 2 * log_bytes(settings)) return;
  const std::int64_t patience = database.integer("PRAGMA busy_timeout");
  database.run_script(fmt::format(
      "PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = {}",
      patience));
}

}  // namespace

JournalSize measure_journal(Database& database) {
  const auto pages =
      database.integer("PRAGMA page_count") - database.integer("PRAGMA freelist_count");
  Rows totals = database.query("SELECT file_bytes, held_bytes, held FROM totals");
  totals.next();
  const auto count = [&](int column) { return static_cast<std::size_t>(totals.integer(column)); };
  return {pages * kJournalPageBytes + count(0), count(1), count(2)};
}

void remove_entries(Database& database, const JournalPaths& paths, std::span<const EntryId> ids) {
  if (ids.empty()) return;
  // One statement for each would cost twice as much.
  const std::string list = fmt::format("[{}]", fmt::join(ids, ","));
  std::vector<EntryId> with_files;
  SqlTransaction transaction(database, SqlTransaction::Kind::write);
  for (Rows row =
           database.query("SELECT files.id FROM json_each(?) JOIN files ON files.id = value", list);
       row.next();)
    with_files.push_back(row.integer(0));
  database.run("DELETE FROM messages WHERE id IN (SELECT value FROM json_each(?))", list);
  // Before the commit, which on a full disk needs the room.
  for (const EntryId id : with_files) ::unlink(paths.copy(id).c_str());
  transaction.commit();
}

bool prune(Database& database, const JournalPaths& paths, const JournalSettings& settings,
           const std::function<void(const JournalEntry&)>& on_expiry) {
  if (remove_expired(database, paths, settings, on_expiry)) return true;
  const std::size_t room = room_in(settings);
  const std::size_t used = measure_journal(database).bytes;
  // A little more than needed, so that the next batch finds room.
  if (used > room && remove_oldest(database, paths, used - room + room / 1000)) return true;

  // Free pages are used again, and go back to the system only if files need their room.
  const std::size_t free_pages = database.integer("PRAGMA freelist_count");
  if (free_pages == 0 || used + free_pages * kJournalPageBytes <= room) {
    cut_log_if_large(database, settings);
    return false;
  }
  const std::size_t surplus =
      (used + free_pages * kJournalPageBytes - room) / kJournalPageBytes + 1;
  database.run_script(
      fmt::format("PRAGMA incremental_vacuum({})", std::min(surplus, kMaxPagesAtOnce)));
  return true;
}

void remove_leftovers(Database& database, const JournalPaths& paths,
                      const JournalSettings& settings) {
  const EntryId first = database.integer("SELECT coalesce(min(id), ?) FROM messages", id_for_now());
  database.run("DELETE FROM rules WHERE used < ?", first - 2 * kRuleNumberLifetime);
  // Only by age: if the database was lost, the files are all that is left of held mail.
  remove_stray_copies(paths, std::min(first, oldest_allowed(settings)), false);
}

void bound_log(Database& database, const JournalSettings& settings) {
  database.run_script(fmt::format("PRAGMA wal_autocheckpoint = {}; PRAGMA journal_size_limit = {}",
                                  log_bytes(settings) / kJournalPageBytes + 1,
                                  log_bytes(settings)));
}

}  // namespace riddle
