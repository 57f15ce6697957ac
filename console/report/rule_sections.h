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

/// Of many conditions, the last comes first and the others are folded: in a rule from a tree, it is
/// the one that tells the leaf from its neighbour.
std::string conditions_of(const Expression& when);

}  // namespace riddle
