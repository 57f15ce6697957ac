#include "store/journal/search.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <limits>

#include "base/files.h"
#include "base/strings.h"
#include "mail/fields/envelope.h"
#include "mail/mime/header_reader.h"
#include "mail/text/line_ends.h"
#include "rules/rule.h"
#include "store/journal/bundle.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxEntriesOfAnId = 1000;
constexpr std::size_t kNoLimit = std::numeric_limits<std::int64_t>::max();
constexpr std::time_t kFarFuture = std::numeric_limits<EntryId>::max() / kIdsPerSecond;

// A key that has a domain in both spellings is found by the Unicode one, which every entry has.
std::string text_to_find(std::string_view typed) {
  const std::string key = search_key(typed);
  return contains(trim(typed), " ") ? key : key.substr(key.find(' ') + 1);
}

// It may have been pasted with its name and its brackets.
std::string address_to_find(std::string_view typed) {
  typed = trim(typed);
  const std::size_t start = typed.rfind('<');
  if (start != std::string_view::npos && typed.ends_with('>') && !typed.ends_with("<>"))
    typed = typed.substr(start + 1, typed.size() - start - 2);
  return text_to_find(typed);
}

std::string without_brackets(std::string_view id) {
  id = trim(id);
  return std::string(id.starts_with('<') && id.ends_with('>') ? id.substr(1, id.size() - 2) : id);
}

// In SQL each word would take as long again as the reading of the rows.
class TextSearch {
 public:
  explicit TextSearch(std::string_view typed)
      : id_(without_brackets(typed)), own_id_(parse_id(id_)) {
    const std::string all = address_to_find(typed);
    for (const std::string_view word : words_between(all, " ")) words_.emplace_back(word);
  }

  std::string_view columns() const {
    return words_.empty() ? "id"
                          : "id, senders_key, recipients_key, subject_key, queue_id, message_id";
  }

  bool holds_for(const Rows& row) const {
    const auto has = [&](const std::string& word) {
      return contains(row.text(1), word) || contains(row.text(2), word) ||
             contains(row.text(3), word);
    };
    if (std::ranges::all_of(words_, has)) return true;
    return words_.size() == 1 && !id_.empty() &&
           (row.integer(0) == own_id_ || equals_ignoring_case(row.text(4), id_) ||
            row.text(5) == id_);
  }

 private:
  std::string id_;
  std::optional<EntryId> own_id_;
  std::vector<std::string> words_;
};

std::vector<TriggeredRule> read_rules(Database& database, std::string_view packed, double scale) {
  std::vector<TriggeredRule> rules;
  while (!packed.empty()) {
    TriggeredRule& rule = rules.emplace_back();
    Rows row = database.query(
        "SELECT id, file, role, label, weight, conditions, matched, description FROM rules "
        "WHERE number = ?",
        unpack_rule(packed, rule.matched));
    if (!row.next()) continue;
    rule.id = row.text(0);
    rule.file = row.text(1);
    rule.role = row.text(2);
    rule.label = row.text(3);
    rule.weight =
        from_millionths(to_millionths(row.number(4) * (rule.role == "votes" ? scale : 1)));
    rule.conditions = row.text(5);
    rule.description = row.text(7);
    if (std::string_view own = row.text(6); rule.matched.empty()) rule.matched = unpack_texts(own);
  }
  return rules;
}

std::vector<GivenVerdict> read_verdicts(Database& database, std::int64_t first, std::int64_t last) {
  std::vector<GivenVerdict> verdicts;
  for (Rows row = database.query("SELECT recipients, policy, label, action, action_alone, stage, "
                                 "points, scale, note, rules "
                                 "FROM verdicts WHERE number BETWEEN ? AND ?",
                                 first, last);
       row.next();) {
    const auto text = [&](int column) { return std::string(row.text(column)); };
    std::string_view recipients = row.text(0);
    verdicts.push_back({unpack_texts(recipients), text(1), text(2), text(3), text(4), text(5),
                        row.number(6), row.number(7), text(8),
                        read_rules(database, row.text(9), row.number(7))});
  }
  return verdicts;
}

// What a client said of itself must not end the header, or pass for another of its clauses.
std::string as_host_name(std::string_view name) {
  std::string kept(name.substr(0, 255));
  std::erase_if(kept, [](char c) { return !is_alnum(c) && !is_one_of(c, ".-_[]:"); });
  return kept.empty() ? "unknown" : kept;
}

std::string received_header(const JournalEntry& entry) {
  return fmt::format(
      "Received: from {} ({} [{}])\n\tby localhost (riddle) id {};\n\t{:%a, %d %b %Y %T} +0000\n",
      as_host_name(entry.helo), as_host_name(entry.client_name), as_host_name(entry.client_ip),
      id_text(entry.id), fmt::gmtime(entry.time()));
}

}  // namespace

std::vector<EntryId> find_entries(Database& database, const JournalQuery& query,
                                  std::size_t limit) {
  const auto to_id = [](std::time_t time) {
    return std::clamp<std::time_t>(time, 0, kFarFuture) * kIdsPerSecond;
  };
  EntryId first = to_id(query.since.value_or(0));
  EntryId end = to_id(query.until.value_or(kFarFuture));
  end = std::min(end, query.before.value_or(end));
  std::string other_id = without_brackets(query.id);
  // A sender can choose its Message-ID, so the journal's own id goes first.
  if (const auto own = parse_id(other_id);
      own && database.integer("SELECT 1 FROM messages WHERE id = ?", *own) != 0) {
    first = std::max(first, *own);
    end = std::min(end, *own + 1);
    other_id.clear();
  }

  // Each test that is left out saves a step for every row.
  std::string sql = "FROM messages WHERE id >= ?1 AND id < ?2";
  const auto test = [&](std::string_view value, std::string_view condition) {
    if (!value.empty()) sql.append(" AND ").append(condition);
  };
  test(query.to, "instr(recipients_key, ?3)");
  test(query.from, "instr(senders_key, ?4)");
  test(query.subject, "instr(subject_key, ?5)");
  test(query.client, "(instr(client_ip, ?6) OR instr(client_name, ?6))");
  test(other_id, "(queue_id = ?7 COLLATE NOCASE OR message_id = ?7 COLLATE NOCASE)");
  const auto of_anybody = [](std::string_view condition) {
    return fmt::format(
        "({0} OR first_verdict < last_verdict AND EXISTS (SELECT 1 FROM verdicts WHERE number "
        "BETWEEN first_verdict AND last_verdict AND {0}))",
        condition);
  };
  test(query.label, of_anybody("label = ?8 COLLATE NOCASE"));
  test(query.action, of_anybody("action = ?9"));
  if (query.is_held) sql += " AND id IN (SELECT id FROM files WHERE held)";
  if (query.has_copy) sql += " AND (bundle OR id IN (SELECT id FROM files))";
  if (query.is_without_doctors_tests) sql += fmt::format(" AND queue_id != '{}'", kDoctorsQueueId);
  const TextSearch text(query.text);
  std::vector<EntryId> found;
  for (Rows row = database.query(
           fmt::format("SELECT {} {} ORDER BY id DESC LIMIT ?10", text.columns(), sql), first, end,
           address_to_find(query.to), address_to_find(query.from), text_to_find(query.subject),
           lower(trim(query.client)), other_id, query.label, query.action,
           query.text.empty() ? limit : kNoLimit);
       found.size() < limit && row.next();) {
    if (text.holds_for(row)) found.push_back(row.integer(0));
  }
  return found;
}

std::optional<JournalEntry> read_entry(Database& database, EntryId id) {
  // While this row is open, all that is read is of one moment.
  Rows row = database.query(
      "SELECT queue_id, message_id, client_ip, client_name, helo, login, mail_from, from_address, "
      "from_name, subject, action, dry_run, trouble, "
      "bundle OR size IS NOT NULL, held, first_verdict, last_verdict, checks, result_headers "
      "FROM messages LEFT JOIN files USING (id) WHERE id = ?",
      id);
  if (!row.next()) return std::nullopt;
  const auto text = [&](int column) { return std::string(row.text(column)); };
  JournalEntry entry{id,
                     text(0),
                     text(1),
                     text(2),
                     text(3),
                     text(4),
                     text(5),
                     text(6),
                     text(7),
                     text(8),
                     text(9),
                     text(10),
                     row.integer(11) != 0,
                     text(12),
                     read_verdicts(database, row.integer(15), row.integer(16)),
                     row.integer(13) != 0,
                     row.integer(14) != 0};
  entry.checks = unpack_checks(row.text(17));
  entry.result_headers = text(18);
  if (entry.verdicts.empty()) entry.verdicts.emplace_back();
  for (Rows release = database.query("SELECT recipient, time, done FROM releases WHERE id = ?", id);
       release.next();) {
    entry.releases.push_back(
        {std::string(release.text(0)), release.integer(1), release.integer(2) != 0});
  }
  return entry;
}

JournalEntry entry_meant(Database& database, const std::string& id) {
  std::vector<JournalEntry> entries;
  if (!without_brackets(id).empty()) {
    for (const EntryId one : find_entries(database, {.id = id}, kMaxEntriesOfAnId)) {
      if (auto entry = read_entry(database, one)) entries.push_back(std::move(*entry));
    }
  }
  if (entries.empty()) fail("the journal has no message {}; `riddle why` finds ids", in_quotes(id));
  const auto rank = [](const JournalEntry& entry) {
    return std::pair(entry.is_held || !entry.releases.empty(), entry.has_copy);
  };
  const auto best = rank(std::ranges::max(entries, {}, rank));
  std::erase_if(entries, [&](const JournalEntry& entry) { return rank(entry) != best; });
  if (entries.size() > 1 && best.second) {
    fail("{} messages have the id {}; name one by the id that `riddle why` gives it, such as {}",
         entries.size(), in_quotes(id), id_text(entries.front().id));
  }
  return std::move(entries.front());
}

std::size_t size_of_copy(Database& database, EntryId id) {
  return database.integer(
      "SELECT coalesce(size, copy_size) FROM messages LEFT JOIN files USING (id) WHERE id = ?", id);
}

std::string read_copy(Database& database, const JournalPaths& paths, const JournalEntry& entry) {
  if (!entry.has_copy) {
    fail("the journal has no copy of {}: {}", id_text(entry.id),
         entry.verdicts.front().label == kHam
             ? "ham is kept only with \"copies: all\"; take it from the mailbox"
             : "only mail that arrived whole is kept, as \"copies\" says");
  }
  std::optional<std::string> bytes = read_from_bundle(database, paths, entry.id);
  if (!bytes) bytes = read_file(paths.copy(entry.id), kMaxCopyMegabytes);
  return (entry.result_headers + received_header(entry)).append(LineEnds().feed(*bytes));
}

bool is_copy_of(std::string_view message, EntryId id) {
  // Any later one came with the message.
  std::optional<std::string> first;
  for_each_header(message, [&](std::string_view name, std::string_view value) {
    if (name == "received" && !first) first = value;
  });
  return contains(first.value_or(""), fmt::format("(riddle) id {};", id_text(id)));
}

std::string read_as_delivered(Database& database, const JournalPaths& paths,
                              const JournalEntry& entry, std::string_view mark) {
  const auto is_right = [&](const GivenVerdict& verdict) { return verdict.label == mark; };
  const GivenVerdict& verdict = *std::ranges::min_element(entry.verdicts, {}, is_right);
  std::string head = fmt::format("Return-Path: <{}>\n", bare_address(entry.mail_from));
  if (const std::vector<std::string>& to = verdict.recipients; !to.empty())
    head += fmt::format("Delivered-To: {}\n", bare_address(to.front()));
  return head + read_copy(database, paths, entry);
}

}  // namespace riddle
