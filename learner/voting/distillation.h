// Prunes a linear model by distillation: a few rules are fitted to the scores of all.
#pragma once

#include <cstddef>

#include "learner/voting/binary_problem.h"

namespace riddle {

/// Leaves at most `most` rules, weighted to give the scores that all of them gave, above all near
/// the decision boundary. That is more accurate than fitting them to the labels again.
void prune_by_distillation(BinaryProblem& problem, std::size_t most);

}  // namespace riddle
