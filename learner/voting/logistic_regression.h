// Fits the weights of all candidate rules together, so that correlated ones count once.
#pragma once

#include "learner/voting/binary_problem.h"

namespace riddle {

/// Ridge logistic regression, with each rule's own prior. The loss is that expected under feature
/// dropout, which spreads the evidence over many rules; unless they are so few that a plain fit
/// does better on held-out examples.
void fit_logistic_regression(BinaryProblem& problem, Random& random);

}  // namespace riddle
