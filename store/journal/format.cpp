#include "store/journal/format.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "base/files.h"
#include "base/strings.h"
#include "mail/fields/domain.h"
#include "mail/release_pass.h"
#include "mail/text/charset.h"
#include "mail/text/fold.h"

namespace riddle {
namespace {

constexpr std::chrono::seconds kDaemonsPatience{5};
constexpr std::chrono::seconds kCommandsPatience{20};

// A search reads all of `messages`, so that is narrow, and has no index for a new row to update.
// A column takes the longer to reach the later it stands, so those that searches test come first.
constexpr std::string_view kVersion1 = R"(
CREATE TABLE messages (
  id INTEGER PRIMARY KEY, queue_id TEXT, message_id TEXT,
  senders_key TEXT, recipients_key TEXT, subject_key TEXT, label TEXT, action TEXT,
  first_verdict INTEGER, last_verdict INTEGER,
  client_ip TEXT, client_name TEXT, helo TEXT, login TEXT, mail_from TEXT,
  from_address TEXT, from_name TEXT, subject TEXT, dry_run INTEGER, trouble TEXT,
  bundle INTEGER, copy_start INTEGER, copy_size INTEGER);
CREATE TABLE verdicts (
  number INTEGER PRIMARY KEY, id INTEGER, recipients BLOB, policy TEXT, label TEXT, action TEXT,
  action_alone TEXT, stage TEXT, points REAL, scale REAL, note TEXT, rules BLOB);
CREATE TABLE rules (
  number INTEGER PRIMARY KEY, hash INTEGER UNIQUE, used INTEGER, id TEXT, file TEXT, role TEXT,
  label TEXT, weight REAL, conditions TEXT, matched BLOB);
CREATE TABLE bundles (id INTEGER PRIMARY KEY, first INTEGER, size INTEGER);
CREATE TABLE files (id INTEGER PRIMARY KEY, size INTEGER, held INTEGER);
CREATE TABLE releases (
  id INTEGER, recipient TEXT, time INTEGER, done INTEGER,
  PRIMARY KEY (id, recipient)) WITHOUT ROWID;
CREATE TABLE totals (file_bytes INTEGER, held_bytes INTEGER, held INTEGER);
INSERT INTO totals VALUES (0, 0, 0);

CREATE TRIGGER file_added AFTER INSERT ON files BEGIN
  UPDATE totals SET file_bytes = file_bytes + new.size,
    held_bytes = held_bytes + new.size * new.held, held = held + new.held;
END;
CREATE TRIGGER file_released AFTER UPDATE ON files BEGIN
  UPDATE totals SET held_bytes = held_bytes + new.size * (new.held - old.held),
    held = held + new.held - old.held;
END;
CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN
  UPDATE totals SET file_bytes = file_bytes - old.size,
    held_bytes = held_bytes - old.size * old.held, held = held - old.held;
END;
CREATE TRIGGER bundle_added AFTER INSERT ON bundles BEGIN
  UPDATE totals SET file_bytes = file_bytes + new.size;
END;
CREATE TRIGGER bundle_removed AFTER DELETE ON bundles BEGIN
  UPDATE totals SET file_bytes = file_bytes - old.size;
END;
CREATE TRIGGER message_removed AFTER DELETE ON messages BEGIN
  DELETE FROM verdicts WHERE number BETWEEN old.first_verdict AND old.last_verdict;
  DELETE FROM files WHERE id = old.id;
  DELETE FROM releases WHERE id = old.id;
END;
)";

constexpr std::string_view kVersion2 = R"(
ALTER TABLE messages ADD COLUMN checks BLOB;
ALTER TABLE messages ADD COLUMN result_headers TEXT;
ALTER TABLE rules ADD COLUMN description TEXT;
)";

constexpr std::array kMigrations{kVersion1, kVersion2};

std::size_t version_of(Database& database, std::size_t latest) {
  const auto version = static_cast<std::size_t>(database.integer("PRAGMA user_version"));
  if (version > latest) {
    fail_at(database.path(), "its format has version {}, and this riddle reads {}; upgrade",
            version, latest);
  }
  return version;
}

Database open_database(const JournalPaths& paths, std::chrono::seconds patience) {
  Database database(paths.database(), patience);
  if (version_of(database, kMigrations.size()) == 0) {
    database.run_script(fmt::format(
        "PRAGMA page_size = {}; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL",
        kJournalPageBytes));
  }
  // What is removed must not stay behind in free pages.
  database.run_script("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY");
  migrate(database, kMigrations);
  return database;
}

void pack_number(std::uint64_t number, std::string& packed) {
  for (; number >= 0x80; number >>= 7) packed += static_cast<char>(number | 0x80);
  packed += static_cast<char>(number);
}

std::uint64_t unpack_number(std::string_view& packed) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; !packed.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(packed.front());
    packed.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) break;
  }
  return number;
}

}  // namespace

std::span<const std::string_view> journal_migrations() { return kMigrations; }

void migrate(Database& database, std::span<const std::string_view> migrations) {
  if (version_of(database, migrations.size()) == migrations.size()) return;
  SqlTransaction transaction(database, SqlTransaction::Kind::durable_write);
  // Another process may have been first.
  for (const std::string_view step : migrations.subspan(version_of(database, migrations.size())))
    database.run_script(std::string(step));
  database.run_script(fmt::format("PRAGMA user_version = {}", migrations.size()));
  transaction.commit();
}

Database create_journal(const JournalPaths& paths) {
  make_private_folder(beside(paths.folder, "."));
  make_secret_folder(paths.folder);
  make_secret_folder(paths.copies());
  if (is_missing(paths.key()))
    replace_file(paths.key(), make_release_key() + "\n", kJournalFileMode);
  // SQLite gives its other files the mode of this one.
  if (is_missing(paths.database())) replace_file(paths.database(), "", kJournalFileMode);
  return open_database(paths, kDaemonsPatience);
}

Database open_journal(const Settings& settings) {
  if (!settings.journal) fail_at(settings.path, "there is no journal; {}", kWayToJournal);
  return open_journal(JournalPaths(settings));
}

Database open_journal(const JournalPaths& paths) {
  if (is_missing(paths.database())) {
    fail_at(paths.database(), "there is no journal yet; the daemon makes it when it runs");
  }
  return open_database(paths, kCommandsPatience);
}

std::string read_release_key(const JournalPaths& paths) {
  constexpr std::size_t kMinKeyBytes = 32;
  const std::string text = read_text_file(paths.key(), 1);
  if (trim(text).size() < kMinKeyBytes)
    fail_at(paths.key(), "the key is too short; remove it, and restart the daemon");
  return std::string(trim(text));
}

void pack_texts(std::span<const std::string> texts, std::string& packed) {
  pack_number(texts.size(), packed);
  for (const std::string& text : texts) {
    pack_number(text.size(), packed);
    packed += text;
  }
}

std::vector<std::string> unpack_texts(std::string_view& packed) {
  std::vector<std::string> texts;
  for (std::uint64_t left = unpack_number(packed); left > 0 && !packed.empty(); --left) {
    const std::uint64_t size = unpack_number(packed);
    packed.remove_prefix(texts.emplace_back(packed.substr(0, size)).size());
  }
  return texts;
}

std::string pack_checks(std::span<const DnsCheck> checks) {
  std::string packed;
  for (const DnsCheck& one : checks) {
    pack_texts(std::array{one.check, one.subject, one.result, one.detail}, packed);
    pack_number(one.milliseconds, packed);
  }
  return packed;
}

std::vector<DnsCheck> unpack_checks(std::string_view packed) {
  std::vector<DnsCheck> checks;
  while (!packed.empty()) {
    std::vector<std::string> texts = unpack_texts(packed);
    texts.resize(4);
    checks.push_back(
        {texts[0], texts[1], texts[2], texts[3], static_cast<std::int64_t>(unpack_number(packed))});
  }
  return checks;
}

void pack_rule(std::int64_t number, const std::vector<std::string>* matched, std::string& packed) {
  pack_number(2 * number + (matched == nullptr ? 0 : 1), packed);
  if (matched != nullptr) pack_texts(*matched, packed);
}

std::int64_t unpack_rule(std::string_view& packed, std::vector<std::string>& matched) {
  const std::uint64_t head = unpack_number(packed);
  if (head % 2 == 1) matched = unpack_texts(packed);
  return static_cast<std::int64_t>(head / 2);
}

std::string search_key(std::string_view text) {
  std::string key = is_folded_word(text) ? std::string(text) : fold(valid_utf8(text));
  const std::size_t domain = key.rfind('@') + 1;
  if (key.find("xn--", domain) != std::string::npos && !contains(key, " "))
    key += " " + fold(key.substr(0, domain) + spellings_of(key.substr(domain)).unicode);
  return key;
}

}  // namespace riddle
