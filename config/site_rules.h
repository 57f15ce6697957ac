// The rule files that the settings name. Before the first retraining, the learned one is missing.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "rules/file/rule_loader.h"
#include "rules/match/matcher.h"

namespace riddle {

constexpr std::string_view kLearnedFileUnused =
    "retrain.output is not among \"rules\", so this daemon will not use it";

bool is_learned_file(const Settings& settings, const std::string& path);
bool uses_learned_file(const Settings& settings);

/// Those of the site and of its policies, each once.
std::vector<std::string> all_rule_files(const Settings& settings);
/// The same without the learned file, if that is missing.
std::vector<std::string> present_rule_files(const Settings& settings);

/// As `load_rules`, but `retrain.output` counts as learned whatever it says of itself.
RuleSet load_site_file(const Settings& settings, const std::string& path, LoadReport& report);
std::vector<RuleSet> load_site_rules(const Settings& settings, LoadReport& report);
/// Throws an Error that lists every fault.
std::vector<RuleSet> load_site_rules(const Settings& settings);

/// Throws Error for a rule that holds mail, if there is no journal.
void require_journal_for_holds(const Settings& settings, std::span<const RuleSet> sets);

/// Each file is compiled once. There is an order of files for each of `policies_of`. Throws Error.
Matcher compile_site_rules(const Settings& settings, std::vector<RuleSet> sets);

/// Loads and compiles all that could keep the daemon from reloading. Throws an Error that lists
/// every fault.
void require_loadable(const Settings& settings);

}  // namespace riddle
