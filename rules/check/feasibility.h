// Whether a field can have values that make some conditions true and others false.
#pragma once

#include <cstddef>
#include <span>

#include "rules/match/condition_tester.h"
#include "rules/truth.h"

namespace riddle {

using Testers = std::span<const ConditionTester* const>;

/// `yes` rests on values that were built and tested, and `no` on a proof; all else is `unknown`.
/// Mail is taken to be well-formed: one subject, one sender. Adds the tests made to `steps`.
Truth can_satisfy(const FieldInfo& field, Testers must_hold, Testers must_fail, std::size_t& steps);

}  // namespace riddle
