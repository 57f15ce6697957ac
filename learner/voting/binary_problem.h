// One label against the rest: its examples, and the candidate rules of a linear model.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learner/core/model.h"

namespace riddle {

/// Indexes of examples: first the negative ones (class 0), and then the positive ones (class 1).
struct ExamplesByClass {
  std::vector<std::uint32_t> all;
  std::size_t negatives = 0;

  std::span<const std::uint32_t> of_class(std::size_t which) const {
    return which == 0 ? std::span(all).first(negatives) : std::span(all).subspan(negatives);
  }
};

struct CandidateRule {
  std::vector<Test> tests;
  ExamplesByClass covered;
  /// The scale of the Gaussian prior on `weight`. Its sign is the one that the weight must have.
  double prior_scale = 0;
  /// What the rule adds to the log-odds of the label.
  double weight = 0;

  /// `proposed`, or 0 if that has the wrong sign.
  double constrained(double proposed) const { return proposed * prior_scale < 0 ? 0 : proposed; }
};

struct BinaryProblem {
  /// By example.
  std::vector<std::uint8_t> classes;
  std::vector<double> weights;
  ExamplesByClass examples;
  std::vector<CandidateRule> rules;
  /// The log-odds of the label when no rule covers an example.
  double intercept = 0;

  /// The log-odds of each example.
  std::vector<double> scores() const {
    std::vector<double> sums(classes.size(), intercept);
    for (const CandidateRule& rule : rules) {
      const double weight = rule.weight;
      if (weight == 0) continue;
      for (const std::uint32_t i : rule.covered.all) sums[i] += weight;
    }
    return sums;
  }
};

}  // namespace riddle
