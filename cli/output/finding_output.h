// How a condition fared on a message, as text and as JSON.
#pragma once

#include <set>
#include <string>

#include "cli/output/json.h"
#include "rules/explain/explain.h"

namespace riddle {

/// A line for it, and one for each condition within it.
/// Cuts the findings down to what a reader needs: a named rule's insides only where it holds, and
/// once; and of many choices only those that hold. `explained` has the rules shown so far.
void abridge(Finding& finding, std::set<std::string>& explained);

std::string finding_text(const Finding& finding, const std::string& indent);
Json finding_json(const Finding& finding);
/// Null for unknown.
Json truth_json(Truth truth);

}  // namespace riddle
