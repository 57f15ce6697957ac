// Keeps the journal within its age and its size. Failures throw Error.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "store/journal/format.h"

namespace riddle {

struct JournalSize {
  /// Of the database's pages that are in use, and of all files of copies.
  std::size_t bytes = 0;
  std::size_t held_bytes = 0;
  std::size_t held_messages = 0;
};

JournalSize measure_journal(Database& database);

/// The rest is left to other rows, so that the journal goes on when held mail has filled this.
inline std::size_t room_for_held_mail(const JournalSettings& settings) {
  return settings.max_size / 5 * 4;
}

/// With their own files, held or not. What they have in bundles stays.
void remove_entries(Database& database, const JournalPaths& paths, std::span<const EntryId> ids);

/// Removes some of what is too old, or has no room, and returns whether there may be more. Each
/// call is short, so that held mail need not wait. `on_expiry` is told of what was never released.
bool prune(Database& database, const JournalPaths& paths, const JournalSettings& settings,
           const std::function<void(const JournalEntry&)>& on_expiry);

/// Removes the rules and files that no row speaks of any more. It reads them all.
void remove_leftovers(Database& database, const JournalPaths& paths,
                      const JournalSettings& settings);

/// Keeps SQLite's write-ahead log within its share of the size.
void bound_log(Database& database, const JournalSettings& settings);

}  // namespace riddle
