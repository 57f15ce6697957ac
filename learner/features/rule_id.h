// Stable, readable ids for learned rules.
#pragma once

#include <string>

#include "rules/rule.h"

namespace riddle {

/// `spam-click-here-3fa9c2`: the label, a hint of one condition, and a hash of the label and
/// all conditions. The same rule gets the same id whenever it is learned.
std::string learned_id(const Rule& rule);

}  // namespace riddle
