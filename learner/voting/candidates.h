// Generates the candidate rules of a vote, each with the prior on its weight.
#pragma once

#include "learner/voting/binary_problem.h"

namespace riddle {

/// The candidates are all single tests, and the conjunctions that weighted covering finds. Their
/// weights are still 0.
BinaryProblem one_against_rest(const Dataset& data, const Examples& examples, LabelId label);

}  // namespace riddle
