// C4.5's choice of a split (Quinlan, 1993 and 1996).
#pragma once

#include "learner/trees/tree.h"

namespace riddle {

/// The highest gain ratio among the splits of at least average gain. A numeric threshold pays for
/// the number of thresholds that were tried.
std::optional<Split> choose_by_gain_ratio(Counter& counter, const Parameters& parameters);

}  // namespace riddle
