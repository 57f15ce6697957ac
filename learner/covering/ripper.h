// RIPPER (Cohen, 1995).
#pragma once

#include "learner/core/model.h"
#include "learner/core/parameters.h"

namespace riddle {

/// Each rule grows on two thirds of the examples by FOIL gain and is pruned on the rest. Rules are
/// added until the description length is 64 bits above its best, then optimised twice, and last
/// tightened on all examples. Of four such runs, the one with the shortest description is kept.
Model learn_ripper(const Dataset& data, const Examples& examples, const Parameters& parameters);

}  // namespace riddle
