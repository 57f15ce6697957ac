#include "store/journal/entry.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>

#include "base/strings.h"
#include "mail/fields/envelope.h"
#include "rules/action.h"

namespace riddle {

EntryId id_for_now() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

std::string id_text(EntryId id) { return fmt::format("{:013x}", id); }

std::optional<EntryId> parse_id(std::string_view text) {
  EntryId id = 0;
  std::from_chars(text.begin(), text.end(), id, 16);
  return id > 0 && equals_ignoring_case(id_text(id), text) ? std::optional(id) : std::nullopt;
}

std::string rule_in_a_line(const std::string& conditions, const std::string& description) {
  constexpr std::size_t kReadAtAGlance = 40;
  return conditions.size() > kReadAtAGlance && !description.empty() ? description : conditions;
}

std::string JournalEntry::sender() const { return from.empty() ? bare_address(mail_from) : from; }

std::vector<std::string> JournalEntry::recipient_addresses() const {
  std::vector<std::string> addresses;
  for (const GivenVerdict& verdict : verdicts) {
    for (const std::string& path : verdict.recipients) addresses.push_back(bare_address(path));
  }
  return addresses;
}

const Release* JournalEntry::release_to(std::string_view recipient) const {
  const auto found = std::ranges::find(releases, recipient, &Release::recipient);
  return found == releases.end() ? nullptr : &*found;
}

std::vector<std::string> JournalEntry::waiting_recipients() const {
  std::vector<std::string> waiting;
  for (const GivenVerdict& verdict : verdicts) {
    if (verdict.action != to_string(Action::hold)) continue;
    for (const std::string& path : verdict.recipients) {
      const Release* release = release_to(path);
      if (release == nullptr || !release->is_done) waiting.push_back(path);
    }
  }
  return waiting;
}

std::string describe(const JournalEntry& entry) {
  constexpr std::size_t kMaxNamed = 3;
  std::vector<std::string> to = entry.recipient_addresses();
  if (to.size() > kMaxNamed + 1) {
    to[kMaxNamed] = fmt::format("{} more", to.size() - kMaxNamed);
    to.resize(kMaxNamed + 1);
  }
  return printable(fmt::format("{}, from <{}> to {}", id_text(entry.id),
                               bare_address(entry.mail_from),
                               to.empty() ? "nobody" : join(to, ", ")));
}

}  // namespace riddle
