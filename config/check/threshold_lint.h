// Finds thresholds that a rule or an action keeps from ever applying.
#pragma once

#include "config/settings.h"
#include "rules/match/matcher.h"

namespace riddle {

/// `matcher` is that of `compile_site_rules`.
void warn_of_idle_thresholds(const Settings& settings, const Matcher& matcher,
                             Diagnostics& diagnostics);

}  // namespace riddle
