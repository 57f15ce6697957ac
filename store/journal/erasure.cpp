#include "store/journal/erasure.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files.h"
#include "base/strings.h"
#include "mail/fields/domain.h"
#include "mail/fields/envelope.h"
#include "store/journal/bundle.h"
#include "store/journal/retention.h"
#include "store/journal/search.h"

namespace riddle {
namespace {

// The daemon waits only a few seconds for the lock.
constexpr std::size_t kErasedAtOnce = 500;

bool names_it(const AddressFinder& address, std::span<const std::string> texts) {
  return std::ranges::any_of(texts, [&](const std::string& text) { return address.is_in(text); });
}

std::set<EntryId> rows_naming(Database& database, const AddressFinder& address) {
  std::set<EntryId> ids;
  for (const std::string_view sql :
       {"SELECT id, senders_key || recipients_key || subject_key || ' ' || message_id FROM "
        "messages",
        "SELECT id, note FROM verdicts"}) {
    for (Rows row = database.query(sql); row.next();) {
      if (address.is_in(row.text(1))) ids.insert(row.integer(0));
    }
  }
  for (Rows row = database.query("SELECT id, rules FROM verdicts"); row.next();) {
    for (std::string_view packed = row.text(1); !packed.empty();) {
      std::vector<std::string> matched;
      unpack_rule(packed, matched);
      if (names_it(address, matched)) ids.insert(row.integer(0));
    }
  }
  return ids;
}

// Adds their entries to `ids`, and returns the bundles.
std::set<EntryId> find_in_copies(Database& database, const JournalPaths& paths,
                                 const AddressFinder& address, std::set<EntryId>& ids) {
  std::set<EntryId> bundles;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(paths.copies(), error)) {
    const std::optional<EntryId> id = parse_id(file.path().stem().native());
    std::string bytes;
    try {
      if (id) bytes = read_file(file.path(), kMaxCopyMegabytes);
    } catch (const Error& failure) {
      // The daemon goes on pruning.
      if (!failure.is_caused_by(std::errc::no_such_file_or_directory)) throw;
    }
    if (!id || !address.is_in(bytes)) continue;
    const bool is_bundle = file.path() == paths.bundle(*id);
    (is_bundle ? bundles : ids).insert(*id);
    if (!is_bundle) continue;
    for (const auto& [entry, place] : places_in_bundle(database, *id)) {
      if (address.is_in(bytes.substr(std::min(place.start, bytes.size()), place.size)))
        ids.insert(entry);
    }
  }
  if (error) fail_system(paths.copies(), "cannot read", error);
  return bundles;
}

bool is_held_for_another(const JournalEntry& entry, const AddressFinder& address) {
  const auto is_another = [&](const std::string& path) {
    return !address.is_in(search_key(bare_address(path)));
  };
  return entry.is_held && std::ranges::any_of(entry.waiting_recipients(), is_another);
}

// Other messages may have triggered the same rule, so its row stays.
void erase_from_rules(Database& database, const AddressFinder& address) {
  std::vector<std::int64_t> numbers;
  for (Rows row = database.query("SELECT number, conditions, description FROM rules");
       row.next();) {
    if (address.is_in(row.text(1)) || address.is_in(row.text(2))) numbers.push_back(row.integer(0));
  }
  for (const std::int64_t number : numbers)
    database.run(
        "UPDATE rules SET conditions = '(erased)', description = '', matched = x'' "
        "WHERE number = ?",
        number);
}

}  // namespace

AddressFinder::AddressFinder(std::string_view address, std::string delimiters)
    : delimiters_(std::move(delimiters)) {
  const std::string bare = bare_address(address);
  const std::size_t at = bare.rfind('@');
  if (at == std::string::npos || at == 0 || at + 1 == bare.size() || contains(trim(address), " "))
    fail("{} is not one whole address, such as alice@example.org", in_quotes(address));
  local_part_ = search_key(bare.substr(0, at));
  const auto [ascii, unicode] = spellings_of(bare.substr(at + 1));
  domains_ = {"@" + ascii, "@" + unicode, "@" + search_key(unicode)};
}

bool AddressFinder::is_in(std::string_view text) const {
  const std::string all = lower(text);
  for (std::size_t at = 0; (at = all.find(local_part_, at)) != std::string::npos; ++at) {
    const bool is_start = at == 0 || !(is_alnum(all[at - 1]) || is_one_of(all[at - 1], "._-+"));
    if (is_start && continues_as_address(std::string_view(all).substr(at + local_part_.size())))
      return true;
  }
  return false;
}

bool AddressFinder::continues_as_address(std::string_view rest) const {
  constexpr std::size_t kMaxExtension = 64;
  if (!rest.empty() && is_one_of(rest.front(), delimiters_)) {
    const std::size_t end = rest.substr(0, kMaxExtension).find_first_of("@ \t\r\n<>,");
    if (end != std::string_view::npos) rest.remove_prefix(end);
  }
  return std::ranges::any_of(domains_, [&](const std::string& domain) {
    if (!rest.starts_with(domain)) return false;
    std::string_view after = rest.substr(domain.size());
    if (after.starts_with('.') || after.starts_with('-')) after.remove_prefix(1);
    return after.empty() || !is_alnum(after.front());
  });
}

Erased erase_from_journal(Database& database, const JournalPaths& paths,
                          const AddressFinder& address, bool held_too) {
  Erased erased;
  std::vector<EntryId> ids;
  std::set<EntryId> naming = rows_naming(database, address);
  std::set<EntryId> bundles = find_in_copies(database, paths, address, naming);
  for (const EntryId id : naming) {
    if (!held_too && database.integer("SELECT 1 FROM messages WHERE id = ?", id) == 0) {
      if (!is_missing(paths.copy(id))) erased.without_row.push_back(id);
      continue;
    }
    if (const EntryId bundle = database.integer("SELECT bundle FROM messages WHERE id = ?", id))
      bundles.insert(bundle);
    std::optional<JournalEntry> held;
    if (!held_too && database.integer("SELECT held FROM files WHERE id = ?", id) != 0)
      held = read_entry(database, id);
    if (held && is_held_for_another(*held, address)) {
      erased.spared.push_back(std::move(*held));
    } else {
      ids.push_back(id);
    }
  }
  for (std::size_t done = 0; done < ids.size(); done += kErasedAtOnce)
    remove_entries(database, paths,
                   std::span(ids).subspan(done, std::min(kErasedAtOnce, ids.size() - done)));
  // A kill may have left a file without its row.
  std::error_code ignored;
  for (const EntryId id : ids) std::filesystem::remove(paths.copy(id), ignored);
  for (const EntryId bundle : bundles) {
    SqlTransaction transaction(database, SqlTransaction::Kind::write);
    blank_removed_copies(database, paths, bundle);
    transaction.commit();
  }
  erase_from_rules(database, address);
  // The write-ahead log still has the old pages.
  if (database.integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0)
    fail_at(paths.database(), "another process keeps old pages in use; run this again");
  erased.entries = ids.size();
  return erased;
}

}  // namespace riddle
