// Choosing among rules that overlap.
#pragma once

#include <vector>

#include "learner/core/coverage.h"
#include "learner/core/parameters.h"

namespace riddle {

/// Orders the rules, surest first on the examples that reach them, chooses the default, and drops
/// the rules and conditions that save no error where they stand. The target is never the default.
Model select_list(const std::vector<LearnedRule>& rules, Coverage& coverage,
                  const Parameters& parameters);

/// Keeps the rules whose votes save errors, and chooses the default, which is never the target.
Model select_voters(std::vector<LearnedRule> rules, Coverage& coverage,
                    const Parameters& parameters);

}  // namespace riddle
