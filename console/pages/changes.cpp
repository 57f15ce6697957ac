#include <algorithm>

#include "base/clock.h"
#include "console/pages/pages.h"
#include "console/views/wording.h"
#include "store/journal/search.h"

namespace riddle::web {
namespace {

constexpr std::size_t kChangesOfPage = 50;
constexpr std::size_t kChangesOfThing = 10;

// The subject is looked up, so that the list of changes does not keep it past the journal's days.
View message_link(std::optional<Database>& journal, EntryId id) {
  const std::optional<JournalEntry> entry = journal ? read_entry(*journal, id) : std::nullopt;
  if (!entry) return {{"line", "A message that the journal no longer has"}};
  return {{"message_id", id_text(id)}, {"subject", entry->subject}, {"from", entry->from}};
}

View step_view(std::optional<Database>& journal, const std::string& kind, const ChangeStep& step) {
  if (kind == "rule") return {{"before", verbatim(step.before)}, {"after", verbatim(step.after)}};
  if (kind == "list") {
    const SenderEntry entry = entry_in(step.target);
    return {{"line", fmt::format("{} for {}", entry.sender, entry.owner)}};
  }
  const std::optional<EntryId> id = parse_id(step.target);
  return id && kind != "veto" ? message_link(journal, *id) : View();
}

View rows_of_changes(const Visit& visit, std::span<const ConsoleChange> changes, bool with_steps) {
  std::optional<Database> journal;
  if (with_steps && visit.settings.journal && !is_missing(JournalPaths(visit.settings).database()))
    journal = visit.journal();
  View rows = View::array();
  for (const ConsoleChange& change : changes) {
    View steps = View::array();
    for (const ChangeStep& step : change.steps) {
      const View view = with_steps ? step_view(journal, change.kind, step) : View();
      if (!view.is_null()) steps.push_back(view);
    }
    if (change.kind == "list" && steps.size() == 1) steps.clear();
    rows.push_back(
        {{"number", change.number},
         {"time", local_time(change.time)},
         {"author", change.author},
         {"summary", change.summary},
         {"steps", steps},
         {"has_steps", !steps.empty()},
         {"is_folded", change.kind == "rule" || steps.size() > 1},
         {"undone", change.undone_by.empty() ? ""
                                             : fmt::format("Undone by {} on {}", change.undone_by,
                                                           local_time(change.undone_at))},
         {"can_undo", may_undo(visit.session->account, change)}});
  }
  return rows;
}

}  // namespace

View changes_to(Visit& visit, const std::string& target) {
  const auto changes = read_changes(visit.database(), INT64_MAX, kChangesOfThing, target);
  return changes.empty() ? View() : View{{"changes", rows_of_changes(visit, changes, false)}};
}

Response changes_page(Visit& visit) {
  const std::optional<std::size_t> from = whole_number(visit.form["from"]);
  const std::vector<ConsoleChange> changes = read_changes(
      visit.database(), from ? static_cast<std::int64_t>(*from) : INT64_MAX, kChangesOfPage + 1);
  const std::span shown = std::span(changes).first(std::min(changes.size(), kChangesOfPage));
  return visit.page("changes", "Changes",
                    {{"changes", rows_of_changes(visit, shown, true)},
                     {"has_changes", !changes.empty()},
                     {"newest", from ? "/changes" : ""},
                     {"older", shown.size() == changes.size()
                                   ? ""
                                   : fmt::format("/changes?from={}", changes.back().number)}});
}

Response undo_change(Visit& visit) {
  const auto number =
      static_cast<std::int64_t>(whole_number(visit.path_values.front()).value_or(0));
  visit.tell("Undone: " + visit.changer().undo(number).summary);
  return visit.back();
}

}  // namespace riddle::web
