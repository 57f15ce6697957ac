#include "store/journal/recorder.h"

#include <fmt/core.h>

#include "mail/fields/envelope.h"

namespace riddle {
namespace {

// No search has a line end, so none matches across two values.
void add_to_key(std::string_view text, std::string& key) {
  if (!text.empty()) key.append(search_key(text)).append(1, '\n');
}

}  // namespace

JournalBatch::JournalBatch(Database& database, const JournalPaths& paths, bool holds)
    : database_(database),
      paths_(paths),
      holds_(holds),
      transaction_(database,
                   holds ? SqlTransaction::Kind::durable_write : SqlTransaction::Kind::write) {}

std::int64_t JournalBatch::number_of(const TriggeredRule& rule, EntryId id) {
  std::string matched;
  pack_texts(rule.matched, matched);
  const std::uint64_t hash =
      hash_of(fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", rule.id, rule.file, rule.role, rule.label,
                          rule.weight, rule.conditions, rule.description));
  return database_.integer(
      "INSERT INTO rules VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT (hash) DO UPDATE SET used = max(used, excluded.used) RETURNING number",
      hash, id, rule.id, rule.file, rule.role, rule.label, rule.weight, rule.conditions,
      Blob{matched}, rule.description);
}

void JournalBatch::add(const JournalEntry& entry, std::span<const std::string> packed_rules) {
  std::string senders;
  std::string recipients;
  const std::string mail_from = entry.mail_from == "<>" ? "<>" : bare_address(entry.mail_from);
  for (const std::string& sender : {entry.from_name, entry.from, mail_from, entry.login})
    add_to_key(sender, senders);
  for (std::size_t place = 0; place < entry.verdicts.size(); ++place) {
    const GivenVerdict& verdict = entry.verdicts[place];
    for (const std::string& path : verdict.recipients) add_to_key(bare_address(path), recipients);
    std::string paths;
    pack_texts(verdict.recipients, paths);
    database_.run("INSERT INTO verdicts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", entry.id,
                  Blob{paths}, verdict.policy, verdict.label, verdict.action, verdict.action_alone,
                  verdict.stage, verdict.points, verdict.scale, verdict.note,
                  Blob{packed_rules[place]});
  }
  const std::string checks = pack_checks(entry.checks);
  const auto found = bundled_.find(entry.id);
  const auto [bundle, place] =
      found == bundled_.end() ? std::pair(EntryId{0}, PlaceInBundle{}) : found->second;
  database_.run(
      "INSERT INTO messages (id, queue_id, message_id, senders_key, recipients_key, subject_key, "
      "label, action, client_ip, client_name, helo, login, mail_from, from_address, from_name, "
      "subject, dry_run, trouble, first_verdict, last_verdict, bundle, copy_start, copy_size, "
      "checks, result_headers) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
      "last_insert_rowid() + 1 - ?, last_insert_rowid(), ?, ?, ?, ?, ?)",
      entry.id, entry.queue_id, entry.message_id, senders, recipients, search_key(entry.subject),
      entry.verdicts.front().label, entry.action, entry.client_ip, entry.client_name, entry.helo,
      entry.login, entry.mail_from, entry.from, entry.from_name, entry.subject, entry.dry_run,
      entry.trouble, entry.verdicts.size(), bundle, place.start, place.size, Blob{checks},
      entry.result_headers);
}

void JournalBatch::add_bundle(const Bundle& bundle, std::unique_ptr<CopyFile> file) {
  database_.run("INSERT INTO bundles VALUES (?, ?, ?)", bundle.id(), bundle.places().begin()->first,
                size_on_disk(bundle.size()));
  for (const auto& [id, place] : bundle.places()) bundled_[id] = {bundle.id(), place};
  files_.push_back(std::move(file));
}

void JournalBatch::add_file(EntryId id, std::unique_ptr<CopyFile> file, bool is_held) {
  database_.run("INSERT INTO files VALUES (?, ?, ?)", id, size_on_disk(file->size()), is_held);
  files_.push_back(std::move(file));
}

void JournalBatch::commit() {
  if (holds_) sync_folder(paths_.copies());
  transaction_.commit();
  for (const std::unique_ptr<CopyFile>& file : files_) file->keep();
}

std::size_t size_on_disk(std::size_t bytes) {
  constexpr std::size_t kBlock = 4096;
  return (bytes / kBlock + 1) * kBlock;
}

}  // namespace riddle
