// The parts of the report that show rules.
#pragma once

#include <span>
#include <string>

#include "rules/explain/rule_diff.h"

namespace riddle {

std::string rule_table(std::span<const RuleSet> sets);
/// A list as steps and as a tree; a vote as its strongest rules.
std::string rule_drawing(const RuleSet& set);
std::string rule_changes(const RuleDiff& diff);

}  // namespace riddle
