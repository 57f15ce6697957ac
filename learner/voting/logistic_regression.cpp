#include "learner/voting/logistic_regression.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace riddle {
namespace {

struct Regularisation {
  /// The chance that a rule is dropped from an example.
  double dropout;
  /// The loss is that of log-odds this much nearer the wrong class.
  double margin;
  int epochs;
};
constexpr Regularisation kWithDropout{0.3, 2, 10};
constexpr Regularisation kWithoutDropout{0, 0, 40};
// Past this share of training errors, there may be too few rules to drop any.
constexpr double kUnderfittingErrors = 0.02;

constexpr double kRidge = 0.1;

// Damped steps keep the rule that comes first from taking the weight of all correlated ones.
constexpr double kDamping = 0.7;
constexpr double kMaxStep = 0.5;

using ByClass = std::array<double, 2>;

double errors_of(const BinaryProblem& problem, const std::vector<double>& weights) {
  const std::vector<double> scores = problem.scores();
  double errors = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if ((scores[i] > 0) != (problem.classes[i] == 1)) errors += weights[i];
  }
  return errors;
}

// By Newton steps: boosting, with every rule revisited.
class CoordinateDescent {
 public:
  CoordinateDescent(BinaryProblem& problem, Regularisation regularisation)
      : problem_(problem),
        dropout_(regularisation.dropout),
        odds_against_(problem.classes.size(), std::exp(regularisation.margin)) {}

  void step_intercept() {
    const auto [gradients, hessians] = derivatives_over(problem_.examples);
    const double step =
        std::clamp((gradients[1] - gradients[0]) / (hessians[0] + hessians[1] + 1e-3), -1.0, 1.0);
    problem_.intercept += step;
    scale_odds(problem_.examples, {std::exp(step), std::exp(-step)});
  }

  void step(CandidateRule& rule) {
    const auto [gradients, hessians] = derivatives_over(rule.covered);
    const ByClass before = factors_of(rule.weight);
    const double ridge = kRidge / (rule.prior_scale * rule.prior_scale);
    double gradient = ridge * rule.weight;
    double hessian = ridge;
    for (const std::size_t which : {0, 1}) {
      const double slope = 1 - dropout_ / before[which];
      gradient += (which == 0 ? slope : -slope) * gradients[which];
      hessian += slope * (slope * hessians[which] + (1 - slope) * gradients[which]);
    }
    const double weight = rule.constrained(
        rule.weight + std::clamp(-kDamping * gradient / hessian, -kMaxStep, kMaxStep));
    if (weight == rule.weight) return;
    rule.weight = weight;
    const ByClass after = factors_of(weight);
    scale_odds(rule.covered, {after[0] / before[0], after[1] / before[1]});
  }

 private:
  // By how much a rule is expected to multiply the odds against an example's own class.
  ByClass factors_of(double weight) const {
    const double growth = std::exp(weight);
    return {dropout_ + (1 - dropout_) * growth, dropout_ + (1 - dropout_) / growth};
  }

  // The loss's first and second derivatives in the log-odds.
  std::pair<ByClass, ByClass> derivatives_over(const ExamplesByClass& examples) const {
    const auto [gradient0, hessian0] = derivatives_over(examples.of_class(0));
    const auto [gradient1, hessian1] = derivatives_over(examples.of_class(1));
    return {{gradient0, gradient1}, {hessian0, hessian1}};
  }

  std::pair<double, double> derivatives_over(std::span<const std::uint32_t> examples) const {
    double gradient = 0;
    double hessian = 0;
    for (const std::uint32_t i : examples) {
      const double right = 1 / (1 + odds_against_[i]);
      const double wrong = problem_.weights[i] * (1 - right);
      gradient += wrong;
      hessian += wrong * right;
    }
    return {gradient, hessian};
  }

  void scale_odds(const ExamplesByClass& examples, const ByClass& factors) {
    for (const std::size_t which : {0, 1}) {
      const double factor = factors[which];
      for (const std::uint32_t i : examples.of_class(which)) odds_against_[i] *= factor;
    }
  }

  BinaryProblem& problem_;
  double dropout_;
  std::vector<double> odds_against_;
};

void fit_with(Regularisation regularisation, BinaryProblem& problem, Random& random) {
  std::vector<CandidateRule>& rules = problem.rules;
  problem.intercept = 0;
  for (CandidateRule& rule : rules) rule.weight = 0;
  CoordinateDescent descent(problem, regularisation);
  for (int epoch = 0; epoch < regularisation.epochs; ++epoch) {
    random.shuffle(rules);
    descent.step_intercept();
    for (std::size_t i = 0; i < rules.size(); ++i) {
      // After the shuffle, the processor cannot guess where the next lists lie.
      __builtin_prefetch(rules[std::min(i + 2, rules.size() - 1)].covered.all.data());
      descent.step(rules[i]);
    }
  }
  // In use no rule is dropped.
  for (CandidateRule& rule : rules) rule.weight *= 1 - regularisation.dropout;
}

// The errors on every fourth example, after a fit to the others.
double held_out_errors(Regularisation regularisation, BinaryProblem problem, Random& random) {
  std::vector<double> held_out(problem.weights.size());
  for (std::size_t i = 0; i < held_out.size(); i += 4) std::swap(held_out[i], problem.weights[i]);
  fit_with(regularisation, problem, random);
  return errors_of(problem, held_out);
}

}  // namespace

void fit_logistic_regression(BinaryProblem& problem, Random& random) {
  fit_with(kWithDropout, problem, random);
  if (errors_of(problem, problem.weights) <= kUnderfittingErrors * sum(problem.weights)) return;
  const double with_dropout = held_out_errors(kWithDropout, problem, random);
  if (held_out_errors(kWithoutDropout, problem, random) < with_dropout) {
    fit_with(kWithoutDropout, problem, random);
  }
}

}  // namespace riddle
