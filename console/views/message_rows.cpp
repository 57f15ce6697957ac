#include "console/views/message_rows.h"

#include <algorithm>

#include "base/clock.h"
#include "console/views/wording.h"
#include "mail/fields/envelope.h"
#include "store/journal/release.h"
#include "store/journal/search.h"

namespace riddle::web {
namespace {

View released_badge() { return {{"text", "Released"}, {"tone", "ok"}}; }

View outcome_of(const JournalEntry& entry) {
  if (entry.dry_run) return {{"text", "Dry run"}, {"tone", "quiet"}};
  if (entry.is_held) return action_badge(to_string(Action::hold));
  if (std::ranges::any_of(entry.releases, &Release::is_done)) return released_badge();
  const auto is_missed = [&](const GivenVerdict& one) { return can_be_released(entry, one); };
  if (std::ranges::any_of(entry.verdicts, is_missed) &&
      !std::ranges::all_of(entry.verdicts, is_missed))
    return {{"text", "Partly delivered"}, {"tone", "warning"}};
  return action_badge(entry.action);
}

std::string note_on(const JournalEntry& entry, const GivenVerdict& verdict,
                    const Release* release) {
  if (release != nullptr) {
    return release->is_done
               ? "on " + local_time(release->time)
               : fmt::format("A release began on {} and did not end.", local_time(release->time));
  }
  if (entry.dry_run) return "It was delivered all the same, in a dry run.";
  if (verdict.action_alone != verdict.action)
    return fmt::format("Alone, the action would have been {}.", verdict.action_alone);
  return verdict.action == to_string(Action::quarantine) ? "The MTA has it, and releases it." : "";
}

}  // namespace

View message_row(const JournalEntry& entry) {
  const std::vector<std::string> to = entry.recipient_addresses();
  const GivenVerdict& leading = entry.verdicts.front();
  const std::string from = entry.sender();
  return {{"id", id_text(entry.id)},
          {"time", short_time(entry.time())},
          {"full_time", local_time(entry.time())},
          {"from", from.empty() ? entry.client_ip : from},
          {"subject", entry.subject},
          {"to", to.empty() ? "" : to.front()},
          {"more_recipients", to.size() > 1 ? View(to.size() - 1) : View()},
          {"label", label_badge(leading.label)},
          {"points", leading.points == 0 ? "" : fmt::format("{:.1f}", leading.points)},
          {"outcome", outcome_of(entry)}};
}

View message_rows(Database& journal, std::span<const EntryId> ids) {
  View rows = View::array();
  for (const EntryId id : ids) {
    if (const std::optional<JournalEntry> entry = read_entry(journal, id))
      rows.push_back(message_row(*entry));
  }
  return rows;
}

View recipient_rows(const JournalEntry& entry) {
  View rows = View::array();
  for (const GivenVerdict& verdict : entry.verdicts) {
    for (const std::string& path : verdict.recipients) {
      const Release* release = entry.release_to(path);
      const bool is_released = release != nullptr && release->is_done;
      rows.push_back({{"address", bare_address(path)},
                      {"value", verbatim(bare_address(path))},
                      {"policy", verdict.policy},
                      {"label", label_badge(verdict.label)},
                      {"outcome", is_released ? released_badge() : action_badge(verdict.action)},
                      {"note", note_on(entry, verdict, release)}});
    }
  }
  return rows;
}

}  // namespace riddle::web
