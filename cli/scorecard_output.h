// A Scorecard as `eval` and `learn` print it.
#pragma once

#include <string>

#include "cli/json.h"
#include "learner/evaluation.h"

namespace riddle {

/// The confusion matrix, and the rates with their intervals.
std::string scorecard_text(const Scorecard& scorecard);
std::string misfiled_text(std::span<const Misfiled> misfiled);
Json scorecard_json(const Scorecard& scorecard);

}  // namespace riddle
