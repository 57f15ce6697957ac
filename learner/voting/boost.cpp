#include "learner/voting/boost.h"

#include <algorithm>
#include <cmath>

#include "learner/voting/candidates.h"
#include "learner/voting/distillation.h"
#include "learner/voting/logistic_regression.h"

namespace riddle {
namespace {

// A vote this small changes nothing that a reader could follow.
constexpr double kLeastWeight = 0.005;

}  // namespace

Model learn_boost(const Dataset& data, const Examples& examples, const Parameters& parameters) {
  // With two labels, the second against the first says it all.
  const LabelId first = data.label_count() == 2 ? 1 : 0;
  Model vote{.mode = Mode::vote, .bias = Counts(data.label_count())};
  Random random(parameters.seed);
  for (LabelId label = first; label < data.label_count(); ++label) {
    BinaryProblem problem = one_against_rest(data, examples, label);
    fit_logistic_regression(problem, random);
    prune_by_distillation(
        problem, (parameters.max_rules - vote.rules.size()) / (data.label_count() - label));
    vote.bias[label] = problem.intercept;
    for (CandidateRule& rule : problem.rules) {
      if (std::abs(rule.weight) < kLeastWeight) continue;
      vote.rules.push_back(
          {std::move(rule.tests), rule.weight > 0 ? label : 0, std::abs(rule.weight)});
    }
  }
  std::ranges::stable_sort(vote.rules, std::greater(), &LearnedRule::weight);
  vote.settle_bias();
  return vote;
}

}  // namespace riddle
