// Whether the deciding rules of a file are mutually exclusive and exhaustive, from their logic
// alone.
#pragma once

#include <cstddef>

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

}  // namespace riddle
