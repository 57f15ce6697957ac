#include <algorithm>

#include "base/clock.h"
#include "console/pages/pages.h"
#include "console/views/wording.h"
#include "store/journal/entry.h"

namespace riddle::web {
namespace {

constexpr std::size_t kChangesOfPage = 50;
constexpr std::size_t kChangesOfThing = 10;

View step_view(const std::string& kind, const ChangeStep& step) {
  if (kind == "rule") return {{"before", verbatim(step.before)}, {"after", verbatim(step.after)}};
  if (kind == "list") {
    const std::size_t gap = step.target.find(' ');
    return {{"line",
             fmt::format("{} for {}", step.target.substr(gap + 1), step.target.substr(0, gap))}};
  }
  return parse_id(step.target) && kind != "veto" ? View{{"message_id", step.target}} : View();
}

View rows_of_changes(const Visit& visit, std::span<const ConsoleChange> changes, bool with_steps) {
  View rows = View::array();
  for (const ConsoleChange& change : changes) {
    View steps = View::array();
    for (const ChangeStep& step : change.steps) {
      if (const View view = step_view(change.kind, step); with_steps && !view.is_null())
        steps.push_back(view);
    }
    if (change.kind == "list" && steps.size() == 1) steps.clear();
    rows.push_back(
        {{"number", change.number},
         {"time", local_time(change.time)},
         {"author", change.author},
         {"summary", change.summary},
         {"steps", steps},
         {"has_steps", !steps.empty()},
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
