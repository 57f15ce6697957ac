// How a condition fared on a message, as text and as JSON.
#pragma once

#include <string>

#include "cli/output/json.h"
#include "rules/explain/explain.h"

namespace riddle {

/// A line for it, and one for each condition within it.
std::string finding_text(const Finding& finding, const std::string& indent);
Json finding_json(const Finding& finding);
/// Null for unknown.
Json truth_json(Truth truth);

}  // namespace riddle
