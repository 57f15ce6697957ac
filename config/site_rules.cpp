#include "config/site_rules.h"

#include <algorithm>

#include "base/files.h"
#include "config/policies.h"
#include "rules/file/sender_list_loader.h"

namespace riddle {

bool is_learned_file(const Settings& settings, const std::string& path) {
  return !settings.retrain.output.empty() && is_same_place(path, settings.retrain.output);
}

bool uses_learned_file(const Settings& settings) {
  return std::ranges::any_of(all_rule_files(settings), [&](const std::string& path) {
    return is_learned_file(settings, path);
  });
}

std::vector<std::string> all_rule_files(const Settings& settings) {
  std::vector<std::string> paths;
  for (const Policy& policy : policies_of(settings)) {
    for (const std::string& path : policy.rules) {
      if (std::ranges::count(paths, path) == 0) paths.push_back(path);
    }
  }
  return paths;
}

std::vector<std::string> present_rule_files(const Settings& settings) {
  std::vector<std::string> paths = all_rule_files(settings);
  std::erase_if(paths, [&](const std::string& path) {
    return is_learned_file(settings, path) && is_missing(path);
  });
  return paths;
}

RuleSet load_site_file(const Settings& settings, const std::string& path, LoadReport& report) {
  RuleSet set = load_rules(path, report);
  set.is_learned |= is_learned_file(settings, path);
  return set;
}

std::vector<RuleSet> load_site_rules(const Settings& settings, LoadReport& report) {
  std::vector<RuleSet> sets;
  for (const std::string& path : present_rule_files(settings)) {
    sets.push_back(load_site_file(settings, path, report));
  }
  return sets;
}

std::vector<RuleSet> load_site_rules(const Settings& settings) {
  LoadReport report;
  std::vector<RuleSet> sets = load_site_rules(settings, report);
  report.diagnostics.throw_if_errors();
  return sets;
}

void require_journal_for_holds(const Settings& settings, std::span<const RuleSet> sets) {
  for (const RuleSet& set : sets) {
    for (const Rule& rule : set.rules) {
      if (settings.journal || rule.action.kind != Action::hold) continue;
      throw Error(Fault{set.path, rule.where,
                        fmt::format("hold keeps mail in the journal; {}", kWayToJournal)});
    }
  }
}

Matcher compile_site_rules(const Settings& settings, std::vector<RuleSet> sets) {
  // Rule files alone can be checked and tried, whatever settings they are meant for.
  if (!settings.path.empty()) require_journal_for_holds(settings, sets);
  if (settings.policies.empty()) return Matcher(std::move(sets));
  std::vector<FileOrder> orders;
  for (const Policy& policy : policies_of(settings)) {
    FileOrder& order = orders.emplace_back();
    for (const std::string& path : policy.rules) {
      const std::size_t place = std::ranges::find(sets, path, &RuleSet::path) - sets.begin();
      if (place < sets.size() && std::ranges::count(order, place) == 0) order.push_back(place);
    }
  }
  return Matcher(std::move(sets), std::move(orders));
}

void require_loadable(const Settings& settings) {
  LoadReport report;
  std::vector<RuleSet> sets = load_site_rules(settings, report);
  find_sender_lists(settings.sender_lists, report);
  report.diagnostics.throw_if_errors();
  compile_site_rules(settings, std::move(sets));
}

}  // namespace riddle
