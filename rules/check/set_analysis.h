// What follows from the logic of the rules, before any mail is seen. Shadow and point rules are
// left out of all but the question whether a rule can trigger.
#pragma once

#include <cstddef>

#include "base/yaml/diagnostics.h"
#include "rules/match/matcher.h"

namespace riddle {

struct SetProperties {
  /// No possible message triggers two rules.
  Truth mutually_exclusive = Truth::unknown;
  /// Two rules that one message can trigger, if the answer above is `no`.
  const Rule* first = nullptr;
  const Rule* second = nullptr;
  /// Every message triggers a rule other than the default rule.
  Truth exhaustive = Truth::unknown;
};

SetProperties properties_of(const Matcher& matcher, std::size_t set);

/// Warns of rules that can never trigger, or that an earlier rule or default always comes before,
/// in each order that has their file.
void warn_of_idle_rules(const Matcher& matcher, Diagnostics& diagnostics);

/// The same for policies, given as a list of rules. Throws Error, as a Matcher does.
void warn_of_idle_policies(RuleSet policies, Diagnostics& diagnostics);

}  // namespace riddle
