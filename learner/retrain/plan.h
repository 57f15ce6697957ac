// The `retrain` settings in the learner's terms.
#pragma once

#include "config/retrain_settings.h"
#include "learner/training_setup.h"

namespace riddle {

struct Plan {
  TrainingSetup setup;
  Exclusions exclusions;
};

/// Throws Error for settings that the learner cannot follow.
Plan plan_of(const RetrainSettings& settings);

}  // namespace riddle
