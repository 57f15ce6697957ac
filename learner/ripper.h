// RIPPER (Cohen, 1995).
#pragma once

#include "learner/model.h"
#include "learner/parameters.h"

namespace riddle {

/// Each rule grows on two thirds of the examples by FOIL gain and is pruned on the rest. Rules are
/// added until the description length is 64 bits above its best, and then optimised twice.
Model learn_ripper(const Dataset& data, const Examples& examples, const Parameters& parameters);

}  // namespace riddle
