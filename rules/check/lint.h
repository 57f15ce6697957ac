// Finds likely mistakes in rules that load.
#pragma once

#include <span>

#include "base/yaml/diagnostics.h"
#include "rules/rule.h"

namespace riddle {

/// Warns of what is valid but is likely a mistake, such as a header name one letter from a common
/// one.
void lint_rules(std::span<const RuleSet> sets, Diagnostics& diagnostics);

}  // namespace riddle
