// Choosing among rules that overlap.
#pragma once

#include <vector>

#include "learner/coverage.h"

namespace riddle {

/// Orders the rules, surest first on the examples that reach them, chooses the default, and drops
/// the rules and conditions that save no error where they stand.
Model select_list(const std::vector<LearnedRule>& rules, Coverage& coverage, double confidence);

/// Keeps the rules whose votes save errors, and chooses the default.
Model select_voters(std::vector<LearnedRule> rules, Coverage& coverage);

}  // namespace riddle
