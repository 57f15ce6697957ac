#include "learner/voting/logistic_regression.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace riddle {
namespace {

// What the loss on an example of weight 1 counts beside the priors; C in the textbooks.
constexpr double kLossWeight = 30;

// Mail has so many rules that a few epochs do. A small table needs more, and can afford them.
constexpr std::size_t kMinEpochs = 4;
constexpr std::size_t kMaxEpochs = 100;
constexpr std::size_t kVisitsOfRules = 2'000'000;
constexpr std::size_t kRulesInCacheLine = 16;

// The dual variable at which an example is in balance. `margin` is its margin without it, and each
// unit of it adds `leverage`. Solves for the margin by Newton's method, within a bracket.
double best_dual(double margin, double leverage, double most, double guess) {
  constexpr int kMaxSteps = 12;
  double low = margin;
  double high = margin + leverage * most;
  double at = std::clamp(guess, low, high);
  double wrong = 1 / (1 + std::exp(at));
  for (int step = 0; step < kMaxSteps; ++step) {
    const double excess = at - margin - leverage * most * wrong;
    if (std::abs(excess) < 1e-3) break;
    (excess > 0 ? high : low) = at;
    at -= excess / (1 + leverage * most * wrong * (1 - wrong));
    if (at <= low || at >= high) at = (low + high) / 2;
    wrong = 1 / (1 + std::exp(at));
  }
  return (at - margin) / leverage;
}

// Stochastic dual coordinate ascent: each step is exact for one example, and needs no step size.
class DualAscent {
 public:
  DualAscent(BinaryProblem& problem, std::span<const double> scales)
      : problem_(problem), scales_(scales) {
    for (const CandidateRule& rule : problem.rules)
      coefficients_.push_back({.prior_scale = static_cast<float>(rule.prior_scale)});
    problem.intercept = 0;
    for (std::size_t i = 0; i < scales.size(); ++i) {
      const BinaryExample& example = problem.examples[i];
      double squares = 0;
      for (const std::uint32_t rule : example.rules)
        squares += coefficients_[rule].prior_scale * coefficients_[rule].prior_scale;
      leverages_.push_back(1 + squares * scales[i] * scales[i]);
      move(i, example.is_positive ? example.dual : -example.dual);
    }
  }

  void step(std::size_t i) {
    BinaryExample& example = problem_.examples[i];
    float votes = 0;
    for (const std::uint32_t rule : example.rules) votes += coefficients_[rule].weight();
    const double sign = example.is_positive ? 1 : -1;
    const double margin = sign * (problem_.intercept + (votes + example.offset) * scales_[i]);
    const double dual = best_dual(margin - leverages_[i] * example.dual, leverages_[i],
                                  kLossWeight * example.weight, margin);
    if (std::abs(dual - example.dual) * leverages_[i] < 2e-3) return;
    move(i, sign * (dual - std::exchange(example.dual, dual)));
  }

  void store_weights() {
    for (std::size_t i = 0; i < coefficients_.size(); ++i)
      problem_.rules[i].weight = coefficients_[i].weight();
  }

 private:
  struct Coefficient {
    /// The weight in units of the prior's scale. Below 0 it has the wrong sign, and counts as 0.
    float standardised = 0;
    float prior_scale = 0;

    // Twice the larger of a number and 0, since a branch here could not be predicted.
    float weight() const { return (standardised + std::abs(standardised)) * 0.5F * prior_scale; }
  };

  void move(std::size_t i, double amount) {
    if (amount == 0) return;
    problem_.intercept += amount;
    const auto scaled = static_cast<float>(amount * scales_[i]);
    for (const std::uint32_t rule : problem_.examples[i].rules)
      coefficients_[rule].standardised += scaled * coefficients_[rule].prior_scale;
  }

  BinaryProblem& problem_;
  std::span<const double> scales_;
  std::vector<Coefficient> coefficients_;
  std::vector<double> leverages_;
};

}  // namespace

void fit_logistic_regression(BinaryProblem& problem, std::span<const double> scales,
                             Random& random) {
  std::size_t visits = 1;
  for (const BinaryExample& example : problem.examples) visits += example.rules.size();
  std::vector<std::uint32_t> order(problem.examples.size());
  std::iota(order.begin(), order.end(), 0);
  DualAscent ascent(problem, scales);
  const std::size_t epochs = std::clamp(kVisitsOfRules / visits, kMinEpochs, kMaxEpochs);
  for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
    random.shuffle(order);
    for (std::size_t i = 0; i < order.size(); ++i) {
      // In this order, the examples of much mail lie far beyond the cache.
      const auto soon = [&](std::size_t ahead) {
        return order[std::min(i + ahead, order.size() - 1)];
      };
      __builtin_prefetch(&problem.examples[soon(4)]);
      const std::vector<std::uint32_t>& rules = problem.examples[soon(2)].rules;
      for (std::size_t at = 0; at < rules.size(); at += kRulesInCacheLine)
        __builtin_prefetch(&rules[at]);
      ascent.step(order[i]);
    }
  }
  ascent.store_weights();
}

}  // namespace riddle
