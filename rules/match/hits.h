// How the indexes name the conditions that they find true.
#pragma once

#include <cstdint>
#include <vector>

namespace riddle {

/// The number of a distinct condition within a Matcher.
using ConditionId = std::uint32_t;

/// The indexes append the conditions that a value makes true, in any order and with repeats. A
/// counted condition is there once for each occurrence.
using Hits = std::vector<ConditionId>;

/// Added to a hit, it says that a regex of the condition reached a limit, and so may have matched.
constexpr ConditionId kUndecided = ConditionId{1} << 31;

}  // namespace riddle
