// Running and finished jobs, and what a back-test found.
#pragma once

#include "console/http/templates.h"
#include "console/site/jobs.h"

namespace riddle::web {

/// `is_running`, `author`, `since`, `remarks` and `has_remarks`.
View job_view(const JobState& job);

/// The same for a run of `riddle backtest`, with its result, for `backtest.html`.
View backtest_view(const JobState& job);

}  // namespace riddle::web
