#include "config/site/site_rules.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/files.h"
#include "config/site/policies.h"
#include "rules/file/list_file.h"

namespace riddle {
namespace {

void add_before_learned(const std::string& path, const Settings& settings,
                        std::vector<std::string>& paths) {
  const auto is_learned = [&](const std::string& other) {
    std::string start(kLearnedFileOpening.size(), '\0');
    std::error_code unreadable;
    if (std::filesystem::is_regular_file(other, unreadable))
      std::ifstream(other).read(start.data(), std::ssize(start));
    return is_learned_file(settings, other) || start == kLearnedFileOpening;
  };
  if (std::ranges::none_of(paths, [&](const auto& other) { return is_same_place(path, other); }))
    paths.insert(std::ranges::find_if(paths, is_learned), path);
}

}  // namespace

bool is_learned_file(const Settings& settings, const std::string& path) {
  return !settings.retrain.output.empty() && is_same_place(path, settings.retrain.output);
}

bool uses_learned_file(const Settings& settings) {
  return std::ranges::any_of(all_rule_files(settings), [&](const std::string& path) {
    return is_learned_file(settings, path);
  });
}

bool is_consoles_file(const Settings& settings, const std::string& path) {
  return settings.console && is_same_place(path, ConsolePaths(settings.state).rules());
}

void add_to_policies(const std::string& path, Settings& settings) {
  add_before_learned(path, settings, settings.rules);
  for (PolicySettings& policy : settings.policies) {
    if (policy.rules && !policy.rules->empty()) add_before_learned(path, settings, *policy.rules);
  }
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
    return is_missing(path) &&
           (is_learned_file(settings, path) || is_consoles_file(settings, path));
  });
  return paths;
}

std::vector<std::string> read_vetoes(const Settings& settings) {
  const std::string path = ConsolePaths(settings.state).vetoes();
  if (!settings.console || is_missing(path)) return {};
  std::vector<std::string> ids = read_list_file(path, path).entries;
  std::erase_if(ids, [&](const std::string& id) {
    return std::ranges::count(settings.retrain.pinned_rules, id) != 0;
  });
  return ids;
}

Settings with_vetoes(Settings settings) {
  std::ranges::copy(read_vetoes(settings), std::back_inserter(settings.retrain.veto_rules));
  return settings;
}

std::vector<SenderListFile> find_site_lists(const Settings& settings, LoadReport& report) {
  std::vector<SenderListFile> lists = find_sender_lists(settings.sender_lists, report);
  const std::string consoles = ConsolePaths(settings.state).lists();
  if (!settings.console || is_missing(consoles)) return lists;
  for (SenderListFile& file : find_sender_lists(consoles, report)) {
    file.owner = as_owner_in_console(file.owner);
    lists.push_back(std::move(file));
  }
  return lists;
}

RuleSet load_site_file(const Settings& settings, const std::string& path, LoadReport& report) {
  RuleSet set = load_rules(path, report);
  set.is_learned |= is_learned_file(settings, path);
  if (!set.is_learned) return set;
  try {
    for (const std::string& id : read_vetoes(settings))
      std::erase_if(set.rules, [&](const Rule& rule) { return rule.id == id; });
  } catch (const Error& error) {
    report.diagnostics.error(error);
  }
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

std::vector<RuleSet> with_rule_file(const Settings& settings, std::vector<RuleSet> sets,
                                    RuleSet own) {
  std::erase_if(sets, [&](const RuleSet& set) { return set.path == own.path; });
  sets.push_back(std::move(own));
  const std::vector<std::string> paths = all_rule_files(settings);
  std::ranges::sort(sets, {},
                    [&](const RuleSet& set) { return std::ranges::find(paths, set.path); });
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
  find_site_lists(settings, report);
  report.diagnostics.throw_if_errors();
  compile_site_rules(settings, std::move(sets));
}

}  // namespace riddle
