#include "learner/voting/distillation.h"

#include <algorithm>
#include <cmath>

namespace riddle {
namespace {

constexpr int kPruningSteps = 4;
constexpr int kEpochsPerStep = 5;
// Times the number of rules that are left in the end.
constexpr double kFirstStepKeeps = 5;
constexpr double kDistillationRidge = 8;
// At this score an example counts half as much as one on the decision boundary.
constexpr double kHalfWeightScore = 3.5;

// In two sums, so that each addition need not wait for the last.
template <class Term>
double sum_over(const CandidateRule& rule, const Term& term) {
  const std::vector<std::uint32_t>& covered = rule.covered.all;
  double even = covered.size() % 2 == 0 ? 0 : term(covered.back());
  double odd = 0;
  for (std::size_t i = 1; i < covered.size(); i += 2) {
    even += term(covered[i - 1]);
    odd += term(covered[i]);
  }
  return even + odd;
}

// Weighted least squares on the scores of the full model, by coordinate descent.
class Distillation {
 public:
  explicit Distillation(BinaryProblem& problem)
      : problem_(problem), residuals_(problem.classes.size()) {
    const std::vector<double> scores = problem.scores();
    for (std::size_t i = 0; i < scores.size(); ++i) {
      weights_.push_back(problem.weights[i] / (1 + std::pow(scores[i] / kHalfWeightScore, 2)));
    }
    for (CandidateRule& rule : problem.rules) {
      const double support = sum_over(rule, [&](std::uint32_t i) { return weights_[i]; });
      kept_.push_back({&rule, rule.weight, support, std::cbrt(support)});
    }
  }

  void keep_most_important(std::size_t count) {
    for (Kept& one : kept_) one.importance = std::abs(one.rule->weight) * one.support_factor;
    std::ranges::stable_sort(kept_, std::greater(), &Kept::importance);
    for (; kept_.size() > count; kept_.pop_back()) set_weight(*kept_.back().rule, 0);
  }

  void run_epoch() {
    const double shift =
        std::inner_product(weights_.begin(), weights_.end(), residuals_.begin(), 0.0) /
        sum(weights_);
    problem_.intercept += shift;
    for (double& residual : residuals_) residual -= shift;
    for (const Kept& one : kept_) {
      CandidateRule& rule = *one.rule;
      const double ridge = kDistillationRidge / (rule.prior_scale * rule.prior_scale);
      const double descent =
          ridge * (one.full_weight - rule.weight) +
          sum_over(rule, [&](std::uint32_t i) { return weights_[i] * residuals_[i]; });
      set_weight(rule, rule.constrained(rule.weight + descent / (one.support + ridge)));
    }
  }

  void finish() {
    std::vector<CandidateRule> rules;
    rules.reserve(kept_.size());
    for (const Kept& one : kept_) rules.push_back(std::move(*one.rule));
    problem_.rules = std::move(rules);
  }

 private:
  struct Kept {
    CandidateRule* rule;
    double full_weight;
    /// The weight of the examples covered, and what that multiplies the importance by.
    double support;
    double support_factor;
    double importance = 0;
  };

  void set_weight(CandidateRule& rule, double weight) {
    const double rise = weight - std::exchange(rule.weight, weight);
    if (rise == 0) return;
    for (const std::uint32_t i : rule.covered.all) residuals_[i] -= rise;
  }

  BinaryProblem& problem_;
  std::vector<Kept> kept_;
  /// By example.
  std::vector<double> weights_;
  std::vector<double> residuals_;
};

}  // namespace

void prune_by_distillation(BinaryProblem& problem, std::size_t most) {
  if (problem.rules.size() <= most) return;
  Distillation distillation(problem);
  for (int left = kPruningSteps - 1; left >= 0; --left) {
    const double excess = std::pow(kFirstStepKeeps, left / (kPruningSteps - 1.0));
    distillation.keep_most_important(static_cast<std::size_t>(static_cast<double>(most) * excess));
    for (int epoch = 0; epoch < kEpochsPerStep; ++epoch) distillation.run_epoch();
  }
  distillation.finish();
}

}  // namespace riddle
