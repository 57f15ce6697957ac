// CHAID's choice of a split (Kass, 1980).
#pragma once

#include "learner/trees/tree.h"

namespace riddle {

/// Merges each attribute's least different categories while they do not differ significantly, and
/// picks the least Bonferroni-adjusted p-value, if that is significant. Numbers are first cut into
/// deciles, and only neighbours merge unless the attribute is nominal. Missing values join the
/// group that they are most like.
std::optional<Split> choose_by_chi_square(Counter& counter, const Parameters& parameters);

}  // namespace riddle
