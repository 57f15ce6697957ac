#include <set>

#include "base/strings.h"
#include "config/site/policies.h"
#include "console/pages/pages.h"
#include "console/views/wording.h"
#include "mail/fields/address.h"
#include "rules/file/sender_list_loader.h"

#include "store/journal/release.h"
#include "store/journal/search.h"
#include "store/marks/marks.h"

namespace riddle::web {
namespace {

constexpr std::size_t kMaxChosenMessages = 100;
constexpr std::size_t kMaxFailuresTold = 5;
constexpr std::size_t kMaxEntriesAtOnce = 500;
constexpr std::size_t kLargeCopy = 1 << 20;

// One that fails does not keep the others from their turn.
void for_each_chosen(Visit& visit, Database& journal,
                     const std::function<void(const JournalEntry&)>& act) {
  const std::vector<std::string> ids = visit.form.all("id");
  if (ids.empty()) fail("choose one or more messages first");
  if (ids.size() > kMaxChosenMessages)
    fail("choose up to {} messages at a time", kMaxChosenMessages);
  std::size_t failures = 0;
  for (const std::string& id : ids) {
    const std::optional<JournalEntry> entry = read_entry(journal, parse_id(id).value_or(0));
    try {
      if (!entry) fail("the journal no longer has the message {}", in_quotes(id));
      act(*entry);
    } catch (const Error& error) {
      if (++failures <= kMaxFailuresTold)
        visit.tell_error((entry && ids.size() > 1 ? in_quotes(entry->subject) + ": " : "") +
                         error.what());
    }
  }
  if (failures > kMaxFailuresTold)
    visit.tell_error(counted(failures - kMaxFailuresTold, "more message") + " failed too");
}

ChangeStep mark_entry(Visit& visit, Changer& changer, Database& journal, const JournalEntry& entry,
                      std::string_view label) {
  const std::scoped_lock lock(visit.site.large_work);
  return changer.mark(label, id_text(entry.id),
                      read_as_delivered(journal, JournalPaths(visit.settings), entry, label));
}

void note_marks(Visit& visit, Changer& changer, std::string_view label,
                const std::vector<ChangeStep>& steps) {
  if (steps.empty()) return;
  const std::string summary =
      fmt::format("Marked {} as {}", counted(steps.size(), "message"), label);
  visit.tell(summary + ". That holds from the end of the next retraining.",
             changer.note("mark", summary, steps));
}

std::string in_brief(const std::set<std::string>& names, std::string_view noun) {
  return names.size() <= 2 ? join(names, " and ") : counted(names.size(), noun);
}

// `alice@` stands for `alice+shop@` too.
std::vector<std::string> owners_of(const Visit& visit, const JournalEntry& entry) {
  std::vector<std::string> owners;
  for (const std::string& address : entry.recipient_addresses()) {
    if (!visit.form["to"].empty() && visit.form["to"] != address) continue;
    const std::string user = without_extension(address, visit.settings.recipient_delimiter);
    owners.push_back(plain_list_name(visit.form["owner"] == "domain" ? domain_of(user) : user));
  }
  if (owners.empty())
    fail("{} has no recipient whose list could take the sender", id_text(entry.id));
  return owners;
}

}  // namespace

Response release_messages(Visit& visit) {
  Database journal = visit.journal();
  Changer changer = visit.changer();
  const bool marks_too = !visit.form["as_ham"].empty() && takes_marks(visit.settings);
  std::vector<ChangeStep> marks;
  std::set<std::string> recipients;
  std::size_t released = 0;
  for_each_chosen(visit, journal, [&](const JournalEntry& entry) {
    std::unique_lock lock(visit.site.large_work, std::defer_lock);
    if (size_of_copy(journal, entry.id) > kLargeCopy) lock.lock();
    const std::vector<std::string> sent = release(
        journal, visit.settings, {entry.id, visit.form.all("to"), !visit.form["force"].empty()});
    lock = {};
    ++released;
    recipients.insert(sent.begin(), sent.end());
    changer.note("release", "Released a message to " + join(sent, ", "), {{id_text(entry.id)}});
    if (marks_too) marks.push_back(mark_entry(visit, changer, journal, entry, kHam));
  });
  if (released > 0)
    visit.tell(fmt::format("Released {} to {}", counted(released, "message"),
                           in_brief(recipients, "recipient")));
  note_marks(visit, changer, kHam, marks);
  return visit.back();
}

Response mark_messages(Visit& visit) {
  const std::string& label = visit.form["label"];
  if (label != kHam && label != kSpam) throw HttpError(400, "A mark is ham or spam.");
  Database journal = visit.journal();
  Changer changer = visit.changer();
  std::vector<ChangeStep> marks;
  for_each_chosen(visit, journal, [&](const JournalEntry& entry) {
    marks.push_back(mark_entry(visit, changer, journal, entry, label));
  });
  note_marks(visit, changer, label, marks);
  return visit.back();
}

Response list_their_senders(Visit& visit) {
  const std::string& list = visit.form["list"];
  if (list != kAllowList && list != kBlockList) throw HttpError(400, "A list is allow or block.");
  Database journal = visit.journal();
  std::vector<SenderEntry> entries;
  std::set<std::string> senders;
  std::set<std::string> owners;
  for_each_chosen(visit, journal, [&](const JournalEntry& entry) {
    const std::string from = entry.sender();
    if (!contains(from, "@")) fail("{} names no sender", id_text(entry.id));
    // From is the sender's to write, and `@example.org` must not come to mean the whole domain.
    const std::string address = plain_list_name(from);
    if (!contains(address, "@")) fail("{} is not an address", in_quotes(from));
    const std::string sender =
        visit.form["sender"] == "domain" ? plain_list_name(domain_of(address)) : address;
    for (const std::string& owner : owners_of(visit, entry)) {
      entries.push_back({owner, sender, list});
      senders.insert(sender);
      owners.insert(owner);
    }
  });
  if (entries.empty()) return visit.back();
  if (entries.size() > kMaxEntriesAtOnce)
    fail("that would be over {} entries; choose fewer messages", kMaxEntriesAtOnce);
  const std::string summary =
      fmt::format("{} {} for {}", list == kAllowList ? "Allowed" : "Blocked",
                  in_brief(senders, "sender"), in_brief(owners, "recipient"));
  const std::int64_t change = visit.changer().list(summary, entries);
  visit.tell(change == 0 ? "That is on the list already." : summary, change);
  return visit.back();
}

}  // namespace riddle::web
