// Rules for the eye: as text, or as a graph for Graphviz.
#pragma once

#include <string>

#include "rules/explain/decision_tree.h"

namespace riddle {

std::string rules_as_text(const RuleSet& set);
std::string rules_as_dot(const RuleSet& set);
std::string tree_as_text(const DecisionTree& tree, const RuleSet& set);
std::string tree_as_dot(const DecisionTree& tree, const RuleSet& set);

}  // namespace riddle
