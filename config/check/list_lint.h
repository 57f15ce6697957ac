// Finds rules that test for a DNS list which the settings do not have.
#pragma once

#include "config/settings.h"
#include "rules/match/matcher.h"

namespace riddle {

void warn_of_unknown_lists(const Settings& settings, const Matcher& matcher,
                           Diagnostics& diagnostics);

}  // namespace riddle
