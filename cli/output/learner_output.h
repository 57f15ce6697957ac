// What `learn` and `retrain` tell about the mail that they read.
#pragma once

#include "cli/output/json.h"
#include "learner/evaluation/budget.h"
#include "learner/features/corpus.h"

namespace riddle {

void tell_of_reading(const Corpus& corpus);

void warn_of_too_little_ham(const Calibration& found);

/// Returns the same facts as JSON.
Json tell_of_budget(const Calibration& found, const Corpus& corpus);

}  // namespace riddle
