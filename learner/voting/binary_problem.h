// One label against the rest: its examples, and the candidate rules of a linear model.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learner/core/model.h"

namespace riddle {

struct CandidateRule {
  std::vector<Test> tests;
  /// The weight of the examples that it covers.
  double support = 0;
  /// The scale of the Gaussian prior on `weight`. Its sign is the one that the weight must have.
  double prior_scale = 0;
  /// What the rule adds to the log-odds of the label, before the vote is normalised.
  double weight = 0;
};

struct BinaryExample {
  bool is_positive = false;
  double weight = 1;
  /// The numbers of the rules that cover it.
  std::vector<std::uint32_t> rules;
  /// The votes of rules that are not fitted.
  double offset = 0;
  /// Its dual variable, from which a later fit starts.
  double dual = 0;
};

/// From the numbers that rules had to those that they have once some are dropped.
class Renumbering {
 public:
  explicit Renumbering(const std::vector<bool>& kept);
  /// `old` may be `into` itself.
  void apply(std::span<const std::uint32_t> old, std::vector<std::uint32_t>& into) const;

 private:
  static constexpr std::uint32_t kDropped = UINT32_MAX;
  std::vector<std::uint32_t> numbers_;
};

struct BinaryProblem {
  std::vector<BinaryExample> examples;
  std::vector<CandidateRule> rules;
  /// The log-odds of the label when no rule covers an example.
  double intercept = 0;

  /// Leaves the rules for which `kept` is true, in their order.
  Renumbering keep_rules(const std::vector<bool>& kept);
};

}  // namespace riddle
