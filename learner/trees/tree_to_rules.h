// From a tree to rules that a person can read.
#pragma once

#include <vector>

#include "learner/core/coverage.h"
#include "learner/trees/tree.h"

namespace riddle {

/// A rule for each leaf. The list gives every record the label that the tree gives it.
Model exact_rules(const Tree& tree);

/// The leaves' rules without the conditions that do not earn their place, and without repeats.
std::vector<LearnedRule> generalised_rules(const Tree& tree, Coverage& coverage, double confidence);

/// As `parameters` say: exact, a shortened list, or rules that vote with their accuracy.
Model rules_from_tree(const Tree& tree, const Dataset& data, const Examples& examples,
                      const Parameters& parameters);

}  // namespace riddle
