// The rule files that the settings name. Before the first retraining, the learned one is missing.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "rules/rule.h"

namespace riddle {

constexpr std::string_view kLearnedFileUnused =
    "retrain.output is not among \"rules\", so this daemon will not use it";

bool is_learned_file(const Settings& settings, const std::string& path);
bool uses_learned_file(const Settings& settings);

/// All but the learned file, if that is missing.
std::vector<std::string> present_rule_files(const Settings& settings);

/// Throws an Error that lists every fault.
std::vector<RuleSet> load_site_rules(const Settings& settings);

}  // namespace riddle
