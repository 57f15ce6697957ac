// Weighted sequential covering, as in SLIPPER and BOOMER.
#pragma once

#include <cstddef>
#include <vector>

#include "learner/core/model.h"

namespace riddle {

constexpr std::size_t kMaxConditions = 4;

/// Learns rule after rule that tells `label` from the rest. The examples that a rule gets right are
/// not removed but weigh less from then on. Returns the rules of more than one condition.
std::vector<std::vector<Test>> find_conjunctions(const Dataset& data, const Examples& examples,
                                                 LabelId label);

}  // namespace riddle
