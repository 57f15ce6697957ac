// The arithmetic of a meta rule, as conditions that count.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rules/import/spamassassin/formula.h"
#include "rules/rule.h"

namespace riddle {

/// How often a rule has hit, times a weight.
struct WeightedHits {
  double weight = 1;
  Expression once;
  /// Set for a rule that can hit more than once, up to `most` times.
  std::optional<Condition> counted;
  std::size_t most = 1;

  Expression at_least(std::size_t hits) const;
};

struct WeightedSum {
  double constant = 0;
  std::vector<WeightedHits> terms;
};

/// What a rule or a part of a formula stands for. One of the two may be unset.
struct MetaValue {
  std::optional<Expression> truth;
  std::optional<WeightedSum> number;
};

/// Worth 1 if it holds.
MetaValue value_of(Expression truth);
bool is_zero_or_one(const MetaValue& value);
bool is_never_negative(const MetaValue& value);
/// Throws Error if it would take too many conditions.
Expression truth_of(const MetaValue& value);

/// Throws Error for what conditions cannot say, and what `look_up` throws.
MetaValue evaluate(const Formula& formula,
                   const std::function<MetaValue(const std::string&)>& look_up);

}  // namespace riddle
