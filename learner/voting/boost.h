// The default learner, `boost`.
#pragma once

#include "learner/core/model.h"
#include "learner/core/parameters.h"

namespace riddle {

/// A normalised vote, strongest rule first: candidates are generated, weighted by logistic
/// regression, pruned, and weighted again. With more than two labels, each is learned against the
/// rest and gets an equal share of the rules.
Model learn_boost(const Dataset& data, const Examples& examples, const Parameters& parameters);

}  // namespace riddle
