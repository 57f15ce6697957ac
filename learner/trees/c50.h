// C5.0: C4.5 with winnowing, boosting and rule sets. Costs come in through the Dataset.
#pragma once

#include <vector>

#include "learner/trees/tree.h"

namespace riddle {

/// Each triggered rule votes (correct + 1) / (covered + 2). With several trials, the rules are
/// the leaves of all their trees.
Model learn_c50(const Dataset& data, const Examples& examples, const Parameters& parameters);

/// The attributes that a tree grown on half the examples does not use, or does better without on
/// the other half. None, if dropping them all would cost accuracy.
std::vector<AttributeId> winnow(const Dataset& data, const Examples& examples,
                                const Parameters& parameters);

}  // namespace riddle
