// The rule files and sender lists that the settings name, and those of the console. Before the
// first retraining, the learned file is missing.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "rules/file/rule_loader.h"
#include "rules/file/sender_list_loader.h"
#include "rules/match/matcher.h"

namespace riddle {

constexpr std::string_view kLearnedFileUnused =
    "retrain.output is not among \"rules\", so this daemon will not use it";

bool is_learned_file(const Settings& settings, const std::string& path);
bool uses_learned_file(const Settings& settings);
bool is_consoles_file(const Settings& settings, const std::string& path);

/// Adds a rule file to the site's, and to those of each policy that has any: before the first that
/// a learner wrote, or else last.
void add_to_policies(const std::string& path, Settings& settings);

/// Those of the site and of its policies, each once.
std::vector<std::string> all_rule_files(const Settings& settings);
/// The same without the learned file and the console's, if they are missing.
std::vector<std::string> present_rule_files(const Settings& settings);

/// The ids of the learned rules that were vetoed in the console. Throws Error.
std::vector<std::string> read_vetoes(const Settings& settings);
/// With those among `retrain.veto_rules`. Throws Error.
Settings with_vetoes(Settings settings);

/// The admin's, and then the console's.
std::vector<SenderListFile> find_site_lists(const Settings& settings, LoadReport& report);

/// As `load_rules`, but `retrain.output` counts as learned whatever it says of itself, and a
/// learned file lacks what was vetoed in the console.
RuleSet load_site_file(const Settings& settings, const std::string& path, LoadReport& report);
std::vector<RuleSet> load_site_rules(const Settings& settings, LoadReport& report);
/// Throws an Error that lists every fault.
std::vector<RuleSet> load_site_rules(const Settings& settings);

/// The site's files in their order, with `own` in place of any of its path.
std::vector<RuleSet> with_rule_file(const Settings& settings, std::vector<RuleSet> sets,
                                    RuleSet own);

/// Throws Error for a rule that holds mail, if there is no journal.
void require_journal_for_holds(const Settings& settings, std::span<const RuleSet> sets);

/// Each file is compiled once. There is an order of files for each of `policies_of`. Throws Error.
Matcher compile_site_rules(const Settings& settings, std::vector<RuleSet> sets);

/// Loads and compiles all that could keep the daemon from reloading. Throws an Error that lists
/// every fault.
void require_loadable(const Settings& settings);

}  // namespace riddle
