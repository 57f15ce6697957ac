#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/clock.h"
#include "base/strings.h"
#include "console/pages/pages.h"
#include "console/views/wording.h"
#include "rules/explain/rule_diff.h"
#include "rules/file/rule_loader.h"
#include "rules/file/rule_writer.h"
#include "store/generations/history.h"

namespace riddle::web {
namespace {

// Parsing is most of the page's time, so the file in use is taken as it is loaded.
RuleSet rules_of(const Visit& visit, const History& history, const Generation& generation) {
  const bool is_in_use = &generation == history.current();
  for (const RuleSet& set : visit.snapshot->sets) {
    if (is_in_use && is_same_place(set.path, history.output())) return set;
  }
  return parse_rules(history.text_of(generation), history.output());
}

struct Difference {
  const char* kind;
  const Rule* rule;
  std::vector<Change> changes;
};

// Of each kind, the strongest first.
std::vector<Difference> differences_in(const RuleDiff& diff) {
  std::vector<Difference> all;
  for (const Rule* rule : diff.added) all.push_back({"added", rule});
  for (const Rule* rule : diff.removed) all.push_back({"removed", rule});
  for (const auto& [rule, changes] : diff.changed) all.push_back({"changed", rule, changes});
  std::ranges::stable_sort(all, std::greater(), [](const Difference& one) {
    return std::pair(one.changes.empty(), one.rule->weight.value_or(0));
  });
  return all;
}

View change_rows(std::span<const Change> changes) {
  View rows = View::array();
  for (const auto& [key, before, after] : changes)
    rows.push_back({{"key", key}, {"before", before}, {"after", after}});
  return rows;
}

void add_differences(Visit& visit, const History& history, const Generation& shown,
                     const Generation* other, View& view) {
  const std::scoped_lock lock(visit.site.large_work);
  const std::vector after{rules_of(visit, history, shown)};
  const std::vector before =
      other == nullptr ? std::vector<RuleSet>() : std::vector{rules_of(visit, history, *other)};
  const RuleDiff diff = diff_rules(before, after);
  const std::vector<Difference> all = differences_in(diff);
  const Paging paging(visit.request.path(), visit.form, all.size());
  view.update({{"added", grouped(diff.added.size())},
               {"removed", grouped(diff.removed.size())},
               {"changed", grouped(diff.changed.size())},
               {"settings", change_rows(other == nullptr ? std::vector<Change>() : diff.settings)},
               {"paging", paging.view},
               {"has_differences", !all.empty()}});
  for (const auto& [kind, rule, changes] : std::span(all).subspan(paging.first, paging.count)) {
    View effect = label_badge(rule->label);
    if (rule->weight) effect["text"] = vote_for(*rule->weight, rule->label);
    view["differences"].push_back({{"kind", kind},
                                   {"id", rule->id},
                                   {"words", to_sentence(rule->when)},
                                   {"effect", effect},
                                   {"changes", change_rows(changes)}});
  }
}

}  // namespace

Response generation_page(Visit& visit) {
  const History history(visit.settings.state, visit.settings.retrain.output);
  const Generation* shown = history.find(whole_number(visit.path_values.front()).value_or(0));
  if (shown == nullptr)
    throw HttpError(404, "This generation is not kept. Learning lists those that are.");
  const Generation* other =
      history.find(whole_number(visit.form["against"]).value_or(shown->replaced));
  std::vector<Choice> others{{"0", "No rules"}};
  for (const Generation& one : std::views::reverse(history.generations())) {
    if (&one != shown)
      others.push_back({std::to_string(one.number), fmt::format("Generation {}", one.number)});
  }
  std::vector<std::string> mail;
  for (const auto& [label, count] : shown->learned_from)
    mail.push_back(grouped(count) + " " + label);
  View view = {
      {"number", shown->number},
      {"created", local_time(shown->created)},
      {"origin", shown->origin},
      {"learned_from", join(mail, " and ")},
      {"is_in_use", shown == history.current()},
      {"others", options_of(others, other == nullptr ? "0" : std::to_string(other->number))}};
  add_differences(visit, history, *shown, other, view);
  return visit.page("generation", fmt::format("Generation {}", shown->number), view);
}

}  // namespace riddle::web
