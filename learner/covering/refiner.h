// The one way in which the covering algorithms make a rule more specific.
#pragma once

#include <functional>

#include "learner/core/counter.h"
#include "learner/core/coverage.h"
#include "learner/core/parameters.h"

namespace riddle {

/// A test that could be added to a rule, and what the rule would then cover.
struct Refinement {
  AttributeId attribute;
  Test::Relation relation;
  /// The threshold, or the one category.
  double operand;
  Covered covered;

  Test test() const;
  /// Whether it tests for what a record lacks.
  bool is_absence(const Dataset& data) const {
    return attribute < data.flag_count() && relation == Test::Relation::at_most;
  }
};

/// Visits each test that leaves out some of `examples` and keeps `min_positive` of `label`.
void for_each_refinement(Counter& counter, const Examples& examples, LabelId label,
                         double min_positive, const std::function<void(const Refinement&)>& visit);

/// The bits saved on the positive examples that are still covered.
double foil_gain(Covered before, Covered after);

constexpr double kUsualM = 10;

/// How good a rule is that covers `covered` out of `all`. The m-estimate adds `m` made-up examples,
/// spread as the labels are.
double quality(Heuristic heuristic, Covered covered, Covered all, double m = kUsualM);

/// The likelihood-ratio statistic for `kept` being purer than the rest of `before`; 0 if it is not.
double likelihood_ratio(Covered before, Covered kept);

}  // namespace riddle
