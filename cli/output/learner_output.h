// What `learn` and `retrain` tell about the mail that they read.
#pragma once

#include "cli/output/json.h"
#include "learner/training_setup.h"

namespace riddle {

void tell_of_reading(const Corpus& corpus);

void tell_of_budget(const Calibration& found, std::span<const Suspect> suspects);
Json budget_json(const Calibration& found, std::span<const Suspect> suspects);

}  // namespace riddle
