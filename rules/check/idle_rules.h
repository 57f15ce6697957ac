// Finds rules and policies that can never have a say, from their logic alone.
#pragma once

#include "base/yaml/diagnostics.h"
#include "rules/match/matcher.h"

namespace riddle {

/// Warns of rules that can never trigger, or that an earlier rule or default always comes before,
/// in each order that has their file.
void warn_of_idle_rules(const Matcher& matcher, Diagnostics& diagnostics);

/// The same for policies, given as a list of rules. Throws Error, as a Matcher does.
void warn_of_idle_policies(RuleSet policies, Diagnostics& diagnostics);

}  // namespace riddle
