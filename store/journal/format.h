// The journal's files, its tables, and the steps from each version of those to the next.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "store/journal/entry.h"
#include "store/journal/sqlite.h"

namespace riddle {

constexpr mode_t kJournalFileMode = 0600;
constexpr std::size_t kMaxCopyMegabytes = 4096;
constexpr std::size_t kJournalPageBytes = 16 << 10;

struct JournalPaths {
  explicit JournalPaths(const Settings& settings) : folder(settings.state + "/journal") {}

  std::string database() const { return folder + "/journal.db"; }
  std::string copies() const { return folder + "/copies"; }
  std::string copy(EntryId id) const { return copies() + "/" + id_text(id) + ".eml"; }
  std::string bundle(EntryId id) const { return copies() + "/" + id_text(id) + ".bundle"; }
  std::string key() const { return folder + "/release.key"; }
  std::string losses() const { return folder + "/losses.json"; }

  std::string folder;
};

/// The SQL at place `n` turns version `n` into the next; 0 is an empty file.
std::span<const std::string_view> journal_migrations();

/// Takes all the steps that are due, or none. Throws Error, also for a later version.
void migrate(Database& database, std::span<const std::string_view> migrations);

/// For the daemon: makes whatever is missing. Throws Error.
Database create_journal(const JournalPaths& paths);
/// Throws Error if the daemon has not made it yet.
Database open_journal(const JournalPaths& paths);
/// Also if the settings have no journal.
Database open_journal(const Settings& settings);

/// Throws Error.
std::string read_release_key(const JournalPaths& paths);

/// Adds a rule to the column `verdicts.rules`. `matched` is unset if the rule's own row has that.
void pack_rule(std::int64_t number, const std::vector<std::string>* matched, std::string& packed);
/// Takes the first off, and returns its number. `matched` is filled in if the column has it.
std::int64_t unpack_rule(std::string_view& packed, std::vector<std::string>& matched);

std::string pack_checks(std::span<const DnsCheck> checks);
std::vector<DnsCheck> unpack_checks(std::string_view packed);

/// For columns that hold several texts.
void pack_texts(std::span<const std::string> texts, std::string& packed);
std::vector<std::string> unpack_texts(std::string_view& packed);

/// Text as searches compare it: folded, and with domains in Unicode as well.
std::string search_key(std::string_view text);

}  // namespace riddle
