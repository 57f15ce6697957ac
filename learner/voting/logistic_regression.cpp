#include "learner/voting/logistic_regression.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace riddle {
namespace {

struct Caution {
  /// The chance that a clue goes missing.
  double dropout;
  /// Examples keep pulling until they are this far on their own side, in log-odds.
  double margin;
  int sweeps;
};
constexpr Caution kSpread{0.3, 2, 10};
constexpr Caution kPlain{0, 0, 40};
// Past this share of errors on the examples themselves, there may be too few clues to spare any.
constexpr double kSuspiciousErrors = 0.02;

constexpr double kRidge = 0.1;

// Damped steps keep the clue that comes first from taking all the weight of its companions.
constexpr double kDamping = 0.7;
constexpr double kMaxStep = 0.5;

constexpr int kThinningSteps = 4;
constexpr int kThinningSweeps = 5;
constexpr double kFirstStepKeeps = 5;
constexpr double kThinningRidge = 8;
// At this score an example counts half as much as one on the line.
constexpr double kHalfAttention = 3.5;

using BySide = std::array<double, 2>;

std::vector<double> scores_of(const Contest& contest) {
  std::vector<double> scores(contest.sides.size(), contest.intercept);
  for (const Clue& clue : contest.clues) {
    const double weight = clue.weight;
    if (weight == 0) continue;
    for (const std::uint32_t i : clue.covered) scores[i] += weight;
  }
  return scores;
}

double errors_of(const Contest& contest, const std::vector<double>& weights) {
  const std::vector<double> scores = scores_of(contest);
  double errors = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if ((scores[i] > 0) != (contest.sides[i] == 1)) errors += weights[i];
  }
  return errors;
}

// In two sums, so that each addition need not wait for the last.
template <class Term>
double sum_over(const Clue& clue, const Term& term) {
  const std::vector<std::uint32_t>& covered = clue.covered;
  double even = covered.size() % 2 == 0 ? 0 : term(covered.back());
  double odd = 0;
  for (std::size_t i = 1; i < covered.size(); i += 2) {
    even += term(covered[i - 1]);
    odd += term(covered[i]);
  }
  return even + odd;
}

double on_own_side(const Clue& clue, double weight) { return weight * clue.lean < 0 ? 0 : weight; }

// Coordinate descent by Newton steps: boosting, with every rule revisited.
class LogisticFit {
 public:
  LogisticFit(Contest& contest, Caution caution)
      : contest_(contest),
        dropout_(caution.dropout),
        odds_against_(contest.sides.size(), std::exp(caution.margin)) {
    for (const std::size_t side : {0, 1}) {
      everyone_.on_first_side = everyone_.covered.size();
      for (std::uint32_t i = 0; i < contest.sides.size(); ++i) {
        if (contest.sides[i] == side) everyone_.covered.push_back(i);
      }
    }
  }

  void step_intercept() {
    const auto [pull, firmness] = sums_over(everyone_);
    const double step =
        std::clamp((pull[1] - pull[0]) / (firmness[0] + firmness[1] + 1e-3), -1.0, 1.0);
    contest_.intercept += step;
    scale_odds(everyone_, {std::exp(step), std::exp(-step)});
  }

  void step(Clue& clue) {
    const auto [pull, firmness] = sums_over(clue);
    const BySide before = factors_of(clue.weight);
    const double ridge = kRidge / (clue.lean * clue.lean);
    double gradient = ridge * clue.weight;
    double curvature = ridge;
    for (const std::size_t side : {0, 1}) {
      const double slope = 1 - dropout_ / before[side];
      gradient += (side == 0 ? slope : -slope) * pull[side];
      curvature += slope * (slope * firmness[side] + (1 - slope) * pull[side]);
    }
    const double weight = on_own_side(
        clue, clue.weight + std::clamp(-kDamping * gradient / curvature, -kMaxStep, kMaxStep));
    if (weight == clue.weight) return;
    clue.weight = weight;
    const BySide after = factors_of(weight);
    scale_odds(clue, {after[0] / before[0], after[1] / before[1]});
  }

 private:
  // By how much a clue is expected to multiply the odds against an example's own side.
  BySide factors_of(double weight) const {
    const double growth = std::exp(weight);
    return {dropout_ + (1 - dropout_) * growth, dropout_ + (1 - dropout_) / growth};
  }

  // The loss's first and second derivatives in the log-odds.
  std::pair<BySide, BySide> sums_over(const Clue& clue) const {
    const auto [pull0, firmness0] = sums_over(clue.covered_on(0));
    const auto [pull1, firmness1] = sums_over(clue.covered_on(1));
    return {{pull0, pull1}, {firmness0, firmness1}};
  }

  std::pair<double, double> sums_over(std::span<const std::uint32_t> examples) const {
    double pull = 0;
    double firmness = 0;
    for (const std::uint32_t i : examples) {
      const double right = 1 / (1 + odds_against_[i]);
      const double wrong = contest_.weights[i] * (1 - right);
      pull += wrong;
      firmness += wrong * right;
    }
    return {pull, firmness};
  }

  void scale_odds(const Clue& clue, const BySide& factors) {
    for (const std::size_t side : {0, 1}) {
      const double factor = factors[side];
      for (const std::uint32_t i : clue.covered_on(side)) odds_against_[i] *= factor;
    }
  }

  Contest& contest_;
  double dropout_;
  std::vector<double> odds_against_;
  Clue everyone_;
};

// Weighted least squares on the scores of the full model.
class Imitation {
 public:
  explicit Imitation(Contest& contest) : contest_(contest), shortfall_(contest.sides.size()) {
    const std::vector<double> scores = scores_of(contest);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      attention_.push_back(contest.weights[i] / (1 + std::pow(scores[i] / kHalfAttention, 2)));
    }
    for (Clue& clue : contest.clues) {
      const double reach = sum_over(clue, [&](std::uint32_t i) { return attention_[i]; });
      kept_.push_back({&clue, clue.weight, reach, std::cbrt(reach)});
    }
  }

  void keep(std::size_t count) {
    for (Kept& one : kept_) one.claim = std::abs(one.clue->weight) * one.breadth;
    std::ranges::stable_sort(kept_, std::greater(), &Kept::claim);
    for (; kept_.size() > count; kept_.pop_back()) set_weight(*kept_.back().clue, 0);
  }

  void sweep() {
    const double shift =
        std::inner_product(attention_.begin(), attention_.end(), shortfall_.begin(), 0.0) /
        sum(attention_);
    contest_.intercept += shift;
    for (double& missing : shortfall_) missing -= shift;
    for (const Kept& one : kept_) {
      Clue& clue = *one.clue;
      const double ridge = kThinningRidge / (clue.lean * clue.lean);
      const double pull =
          ridge * (one.full_weight - clue.weight) +
          sum_over(clue, [&](std::uint32_t i) { return attention_[i] * shortfall_[i]; });
      set_weight(clue, on_own_side(clue, clue.weight + pull / (one.reach + ridge)));
    }
  }

  void finish() {
    std::vector<Clue> clues;
    clues.reserve(kept_.size());
    for (const Kept& one : kept_) clues.push_back(std::move(*one.clue));
    contest_.clues = std::move(clues);
  }

 private:
  struct Kept {
    Clue* clue;
    double full_weight;
    /// The attention of the examples covered, and how much that adds to the clue's claim to stay.
    double reach;
    double breadth;
    double claim = 0;
  };

  void set_weight(Clue& clue, double weight) {
    const double rise = weight - std::exchange(clue.weight, weight);
    if (rise == 0) return;
    for (const std::uint32_t i : clue.covered) shortfall_[i] -= rise;
  }

  Contest& contest_;
  std::vector<Kept> kept_;
  std::vector<double> attention_;
  std::vector<double> shortfall_;
};

void fit_with(Caution caution, Contest& contest, Random& random) {
  contest.intercept = 0;
  for (Clue& clue : contest.clues) clue.weight = 0;
  LogisticFit fit(contest, caution);
  for (int sweep = 0; sweep < caution.sweeps; ++sweep) {
    random.shuffle(contest.clues);
    fit.step_intercept();
    for (std::size_t i = 0; i < contest.clues.size(); ++i) {
      // After the shuffle, the processor cannot guess where the next lists lie.
      __builtin_prefetch(contest.clues[std::min(i + 2, contest.clues.size() - 1)].covered.data());
      fit.step(contest.clues[i]);
    }
  }
  // In use no clue goes missing.
  for (Clue& clue : contest.clues) clue.weight *= 1 - caution.dropout;
}

// The errors on every fourth example, after a fit to the others.
double held_out_errors(Caution caution, Contest contest, Random& random) {
  std::vector<double> held_out(contest.weights.size());
  for (std::size_t i = 0; i < held_out.size(); i += 4) std::swap(held_out[i], contest.weights[i]);
  fit_with(caution, contest, random);
  return errors_of(contest, held_out);
}

}  // namespace

void fit_jointly(Contest& contest, Random& random) {
  fit_with(kSpread, contest, random);
  if (errors_of(contest, contest.weights) <= kSuspiciousErrors * sum(contest.weights)) return;
  const double when_spread = held_out_errors(kSpread, contest, random);
  if (held_out_errors(kPlain, contest, random) < when_spread) fit_with(kPlain, contest, random);
}

void thin_out(Contest& contest, std::size_t most) {
  if (contest.clues.size() <= most) return;
  Imitation imitation(contest);
  for (int left = kThinningSteps - 1; left >= 0; --left) {
    const double excess = std::pow(kFirstStepKeeps, left / (kThinningSteps - 1.0));
    imitation.keep(static_cast<std::size_t>(static_cast<double>(most) * excess));
    for (int sweep = 0; sweep < kThinningSweeps; ++sweep) imitation.sweep();
  }
  imitation.finish();
}

}  // namespace riddle
