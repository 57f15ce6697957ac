// What differs between two settings files, in the keys that bear on verdicts and actions.
#pragma once

#include <vector>

#include "config/settings.h"
#include "rules/explain/rule_diff.h"

namespace riddle {

/// Policies are paired by name, and their keys are given as `policies.NAME.KEY`.
std::vector<Change> diff_settings(const Settings& before, const Settings& after);

}  // namespace riddle
