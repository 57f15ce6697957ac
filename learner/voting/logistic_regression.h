// Weighing all clues together, so that those which come together count once.
#pragma once

#include <cstddef>

#include "learner/voting/binary_problem.h"

namespace riddle {

/// Ridge logistic regression, each weight scaled by its clue's lean. The loss is that expected if
/// each clue went missing at random, which spreads the evidence over many; unless the clues are
/// so few that a plain fit does better on held-out examples.
void fit_jointly(Contest& contest, Random& random);

/// Leaves at most `most` clues, weighted to give the scores that all of them gave, above all near
/// the line between the sides.
void thin_out(Contest& contest, std::size_t most);

}  // namespace riddle
