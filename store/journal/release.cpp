#include "store/journal/release.h"

#include <fcntl.h>
#include <sysexits.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "base/child_process.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/strings.h"
#include "mail/fields/envelope.h"
#include "mail/release_pass.h"
#include "rules/operand.h"
#include "store/journal/search.h"

namespace riddle {
namespace {

using Paths = std::vector<std::string>;

// One byte of a file stands for each message. The lock ends with the process, however that ends.
Descriptor lock_for_release(const JournalPaths& paths, EntryId id) {
  const std::string path = paths.folder + "/release.lock";
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kJournalFileMode));
  flock byte{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = id, .l_len = 1};
  if (file.get() < 0 || TEMP_FAILURE_RETRY(::fcntl(file.get(), F_OFD_SETLKW, &byte)) != 0)
    fail_errno(path, "cannot lock");
  return file;
}

// Any quotes stay, so that the MTA reads the address as it did before.
std::string as_argument(std::string_view path) {
  const bool has_brackets = path.size() > 2 && path.starts_with('<') && path.ends_with('>');
  return path.empty() ? "<>" : std::string(has_brackets ? path.substr(1, path.size() - 2) : path);
}

std::string why_nobody_missed(const JournalEntry& entry) {
  if (entry.dry_run) return "it was delivered, in a dry run";
  if (entry.action == to_string(Action::tempfail))
    return "it was put off, and its sender tries again";
  if (entry.action != to_string(Action::quarantine)) return "it was delivered";
  return fmt::format(
      "the MTA has it in quarantine; run `postsuper -H {0}`, or `sendmail -qQ -Q -qI{0}`",
      printable(entry.queue_id));
}

std::string names_of(Paths paths) {
  std::ranges::transform(paths, paths.begin(), bare_address);
  return printable(join(paths, ", "));
}

Paths those_who_missed(const JournalEntry& entry, const std::vector<std::string>& named) {
  Paths missed;
  for (const GivenVerdict& verdict : entry.verdicts) {
    if (can_be_released(entry, verdict))
      std::ranges::copy(verdict.recipients, std::back_inserter(missed));
  }
  if (missed.empty()) fail("{} needs no release: {}", id_text(entry.id), why_nobody_missed(entry));
  std::ranges::sort(missed);
  missed.erase(std::unique(missed.begin(), missed.end()), missed.end());
  const auto key_of = [](const std::string& path) {
    return comparable_name(FieldType::address, bare_address(path));
  };
  for (const std::string& address : named) {
    if (std::ranges::count(missed, key_of(address), key_of) == 0)
      fail("{} is not among those who did not get {}: {}", in_quotes(address), id_text(entry.id),
           names_of(missed));
  }
  std::erase_if(missed, [&](const std::string& path) {
    return !named.empty() && std::ranges::count(named, key_of(path), key_of) == 0;
  });
  return missed;
}

Paths those_to_send_to(const JournalEntry& entry, const ReleaseRequest& request) {
  Paths due;
  Paths in_doubt;
  std::time_t last = 0;
  Paths missed = those_who_missed(entry, request.recipients);
  for (const std::string& path : missed) {
    const Release* earlier = entry.release_to(path);
    if (earlier != nullptr) last = std::max(last, earlier->time);
    if (earlier == nullptr || !earlier->is_done) due.push_back(path);
    if (earlier != nullptr && !earlier->is_done) in_doubt.push_back(path);
  }
  if (!in_doubt.empty() && !request.is_forced) {
    fail(
        "it is uncertain whether {} got {}: a release began on {} and did not end. Look for the "
        "Message-ID {} in the MTA's log at that time. --force sends it again.",
        names_of(in_doubt), id_text(entry.id), local_time(last), in_quotes(entry.message_id));
  }
  if (!due.empty()) return due;
  if (!request.is_forced)
    fail("{} was already released to {}, on {}; --force sends it again", id_text(entry.id),
         names_of(missed), local_time(last));
  return missed;
}

void note_begun(Database& database, EntryId id, const Paths& due) {
  SqlTransaction transaction(database, SqlTransaction::Kind::durable_write);
  for (const std::string& path : due) {
    database.run("INSERT OR REPLACE INTO releases SELECT id, ?, ?, 0 FROM messages WHERE id = ?",
                 path, std::time(nullptr), id);
  }
  transaction.commit();
}

// What was known before stays.
void note_not_sent(Database& database, const JournalEntry& before, const Paths& due) {
  SqlTransaction transaction(database, SqlTransaction::Kind::durable_write);
  for (const std::string& path : due) {
    if (const Release* earlier = before.release_to(path)) {
      database.run("UPDATE releases SET time = ?, done = ? WHERE id = ? AND recipient = ?",
                   earlier->time, earlier->is_done, before.id, path);
    } else {
      database.run("DELETE FROM releases WHERE id = ? AND recipient = ?", before.id, path);
    }
  }
  transaction.commit();
}

void note_done(Database& database, const JournalEntry& before, const Paths& sent) {
  const auto is_sent = [&](const std::string& path) {
    return std::ranges::binary_search(sent, path);
  };
  const bool is_held = !std::ranges::all_of(before.waiting_recipients(), is_sent);
  SqlTransaction transaction(database, SqlTransaction::Kind::durable_write);
  for (const std::string& path : sent)
    database.run("UPDATE releases SET done = 1 WHERE id = ? AND recipient = ?", before.id, path);
  if (!is_held) database.run("UPDATE files SET held = 0 WHERE id = ?", before.id);
  transaction.commit();
}

// Throws Error if the MTA has surely not taken it. If that is not known, returns why.
std::optional<std::string> submit(std::vector<std::string> command, const JournalEntry& entry,
                                  const Paths& to, std::string_view message) {
  const std::string program = command.front();
  command.insert(command.end(), {"-i", "-f", as_argument(entry.mail_from), "--"});
  std::ranges::transform(to, std::back_inserter(command), as_argument);
  const std::optional<ProgramResult> result = run_program(std::move(command), message);
  if (!result) fail_at(program, "there is no such program; name the MTA's in journal.sendmail");
  if (!result->exit_code) return "sendmail was killed";
  const int code = *result->exit_code;
  if (code == 0) return std::nullopt;
  const std::string said =
      fmt::format("exit code {}: {}", code, printable(trim(result->errors + result->output)));
  // Sendmail's own delivers to the others all the same.
  if (to.size() > 1 && (code == EX_NOUSER || code == EX_UNAVAILABLE))
    return fmt::format("sendmail refused a recipient ({})", said);
  fail_at(program, "it did not take the message, which stays in the journal; {}", said);
}

}  // namespace

bool can_be_released(const JournalEntry& entry, const GivenVerdict& verdict) {
  using enum Action;
  const auto is_it = [&](Action action) { return verdict.action == to_string(action); };
  return !entry.dry_run && std::ranges::any_of(std::array{hold, reject, discard, redirect}, is_it);
}

std::vector<std::string> release(Database& database, const Settings& settings,
                                 const ReleaseRequest& request) {
  const JournalPaths paths(settings);
  const Descriptor lock = lock_for_release(paths, request.id);
  const JournalEntry entry = entry_meant(database, id_text(request.id));
  Paths due = those_to_send_to(entry, request);
  std::string message = read_copy(database, paths, entry);
  const std::string pass = make_release_pass(read_release_key(paths), message, std::time(nullptr));
  message.insert(0, fmt::format("{}: {}\n", kReleaseHeader, pass));

  note_begun(database, entry.id, due);
  std::optional<std::string> doubt;
  try {
    doubt = submit(settings.journal.value_or(JournalSettings{}).sendmail, entry, due, message);
  } catch (const Error&) {
    note_not_sent(database, entry, due);
    throw;
  }
  if (doubt) fail("{}, so it is uncertain who got {}", *doubt, id_text(entry.id));
  try {
    note_done(database, entry, due);
  } catch (const Error& error) {
    fail("{}\nThe MTA has taken the message, but the journal could not note that.", error.what());
  }
  std::ranges::transform(due, due.begin(), bare_address);
  return due;
}

}  // namespace riddle
