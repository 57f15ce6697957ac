// A RuleDiff as `diff` and `retrain` print it.
#pragma once

#include <string>

#include "cli/output/json.h"
#include "rules/explain/rule_diff.h"

namespace riddle {

std::string diff_text(const RuleDiff& diff);
/// "2 rules added, 0 removed, 1 changed".
std::string diff_summary(const RuleDiff& diff);
Json diff_json(const RuleDiff& diff);

}  // namespace riddle
