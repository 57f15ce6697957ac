// What `retrain` tells of a run.
#pragma once

#include <string>

#include "console/report/report.h"
#include "learner/retrain/retraining.h"

namespace riddle {

/// `path` is that of the learned file.
void tell_of_retraining(const Retraining& run, const std::string& path, bool is_dry_run,
                        bool as_json);

/// The run must have a candidate.
Report report_on(const Retraining& run);

}  // namespace riddle
