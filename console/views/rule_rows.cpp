#include "console/views/rule_rows.h"

#include <filesystem>

#include "config/site/site_rules.h"
#include "console/views/wording.h"
#include "rules/file/rule_writer.h"
#include "store/journal/entry.h"

namespace riddle::web {
namespace {

// The daemon may have been given its settings by another path than the console.
bool may_be_same_file(const std::string& whole, const std::string& as_the_daemon_has_it) {
  const std::string spelled = std::filesystem::path(as_the_daemon_has_it).lexically_normal();
  return whole == spelled || whole.ends_with("/" + spelled.substr(spelled.find_first_not_of("./")));
}

View effect_of(const ListedRule& listed) {
  const Rule& rule = *listed.rule;
  if (rule.points) {
    return {{"text", with_sign(*rule.points) + " points"},
            {"tone", *rule.points == 0  ? "other"
                     : *rule.points < 0 ? kHam
                                        : kSpam}};
  }
  View badge = label_badge(rule.label);
  if (listed.set->mode == Mode::vote) {
    badge["text"] = vote_for(listed.set->vote_of(rule), rule.label);
  } else if (rule.action.kind) {
    badge["text"] = fmt::format("{}, {}", rule.label, to_string(*rule.action.kind));
  }
  return badge;
}

}  // namespace

std::vector<ListedRule> list_rules(const Snapshot& site, const RuleHits& hits) {
  std::vector<ListedRule> all;
  for (const RuleSet& set : site.sets) {
    const std::string whole = std::filesystem::absolute(set.path).lexically_normal();
    const char* source = set.is_learned                              ? "learned"
                         : is_consoles_file(site.settings, set.path) ? "console"
                                                                     : "file";
    for (const Rule& rule : set.rules) {
      ListedRule& listed = all.emplace_back(ListedRule{&rule, &set, source});
      for (auto at = hits.lower_bound({rule.id, ""});
           at != hits.end() && at->first.first == rule.id; ++at) {
        if (at->first.second != set.path && !may_be_same_file(whole, at->first.second)) continue;
        listed.hits += at->second;
        listed.counted_as = at->first;
      }
    }
  }
  return all;
}

double weight_of(const ListedRule& listed) {
  if (listed.rule->points) return *listed.rule->points;
  if (listed.set->mode != Mode::vote) return 0;
  return listed.set->vote_of(*listed.rule) * (listed.rule->label == kHam ? -1 : 1);
}

View rule_row(const Snapshot& site, const ListedRule& listed, std::size_t most_hits) {
  const Rule& rule = *listed.rule;
  const char* state = site.is_vetoed(rule, *listed.set)      ? "vetoed"
                      : rule.has_expired(std::time(nullptr)) ? "expired"
                      : rule.shadow                          ? "shadow"
                                                             : "";
  const auto hits = static_cast<double>(listed.hits);
  return {{"id", rule.id},
          {"words", rule_in_a_line(to_sentence(rule.when), rule.description)},
          {"effect", effect_of(listed)},
          {"source", listed.source == "file"
                         ? std::filesystem::path(listed.set->path).filename().native()
                         : std::string(listed.source)},
          {"state", state},
          {"hits", grouped(listed.hits)},
          {"is_one_hit", listed.hits == 1},
          {"share", position(most_hits == 0 ? 0 : hits / static_cast<double>(most_hits))},
          {"accuracy", rule.accuracy ? fmt::format("{:.1f}%", 100 * *rule.accuracy) : ""}};
}

}  // namespace riddle::web
