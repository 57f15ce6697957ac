// Fits the weights of all candidate rules together, so that correlated ones count once.
#pragma once

#include <span>

#include "learner/voting/binary_problem.h"

namespace riddle {

/// Ridge logistic regression, with each rule's own prior and sign. An example's log-odds are the
/// intercept, plus the weights of its rules and its offset, times its entry in `scales`.
void fit_logistic_regression(BinaryProblem& problem, std::span<const double> scales,
                             Random& random);

}  // namespace riddle
