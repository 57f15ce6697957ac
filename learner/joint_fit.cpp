#include "learner/joint_fit.h"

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
    for (const std::uint32_t i : clue.covered) scores[i] += clue.weight;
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

double on_own_side(const Clue& clue, double weight) { return weight * clue.lean < 0 ? 0 : weight; }

// Coordinate descent by Newton steps: boosting, with every rule revisited.
class LogisticFit {
 public:
  LogisticFit(Contest& contest, Caution caution)
      : contest_(contest),
        dropout_(caution.dropout),
        odds_against_(contest.sides.size(), std::exp(caution.margin)),
        everyone_(contest.sides.size()) {
    std::iota(everyone_.begin(), everyone_.end(), 0);
  }

  void step_intercept() {
    const auto [pull, firmness] = sums_over(everyone_);
    const double step =
        std::clamp((pull[1] - pull[0]) / (firmness[0] + firmness[1] + 1e-3), -1.0, 1.0);
    contest_.intercept += step;
    scale_odds(everyone_, {std::exp(step), std::exp(-step)});
  }

  void step(Clue& clue) {
    const auto [pull, firmness] = sums_over(clue.covered);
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
    scale_odds(clue.covered, {after[0] / before[0], after[1] / before[1]});
  }

 private:
  // By how much a clue is expected to multiply the odds against an example's own side.
  BySide factors_of(double weight) const {
    const double growth = std::exp(weight);
    return {dropout_ + (1 - dropout_) * growth, dropout_ + (1 - dropout_) / growth};
  }

  // The loss's first and second derivatives in the log-odds.
  std::pair<BySide, BySide> sums_over(const std::vector<std::uint32_t>& examples) const {
    BySide pull{};
    BySide firmness{};
    for (const std::uint32_t i : examples) {
      const double right = 1 / (1 + odds_against_[i]);
      const double wrong = contest_.weights[i] * (1 - right);
      pull[contest_.sides[i]] += wrong;
      firmness[contest_.sides[i]] += wrong * right;
    }
    return {pull, firmness};
  }

  void scale_odds(const std::vector<std::uint32_t>& examples, const BySide& factors) {
    for (const std::uint32_t i : examples) odds_against_[i] *= factors[contest_.sides[i]];
  }

  Contest& contest_;
  double dropout_;
  std::vector<double> odds_against_;
  std::vector<std::uint32_t> everyone_;
};

// Weighted least squares on the scores of the full model.
class Imitation {
 public:
  explicit Imitation(Contest& contest) : contest_(contest), shortfall_(contest.sides.size()) {
    const std::vector<double> scores = scores_of(contest);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      attention_.push_back(contest.weights[i] / (1 + std::pow(scores[i] / kHalfAttention, 2)));
    }
    for (Clue& clue : std::exchange(contest.clues, {})) {
      double reach = 0;
      for (const std::uint32_t i : clue.covered) reach += attention_[i];
      const double weight = clue.weight;
      kept_.push_back({std::move(clue), weight, reach, std::cbrt(reach)});
    }
  }

  void keep(std::size_t count) {
    std::ranges::stable_sort(kept_, std::greater(), [](const Kept& one) {
      return std::abs(one.clue.weight) * one.breadth;
    });
    for (; kept_.size() > count; kept_.pop_back()) set_weight(kept_.back().clue, 0);
  }

  void sweep() {
    const double shift =
        std::inner_product(attention_.begin(), attention_.end(), shortfall_.begin(), 0.0) /
        sum(attention_);
    contest_.intercept += shift;
    for (double& missing : shortfall_) missing -= shift;
    for (auto& [clue, full_weight, reach, breadth] : kept_) {
      const double ridge = kThinningRidge / (clue.lean * clue.lean);
      double pull = ridge * (full_weight - clue.weight);
      for (const std::uint32_t i : clue.covered) pull += attention_[i] * shortfall_[i];
      set_weight(clue, on_own_side(clue, clue.weight + pull / (reach + ridge)));
    }
  }

  void finish() {
    for (Kept& one : kept_) contest_.clues.push_back(std::move(one.clue));
  }

 private:
  struct Kept {
    Clue clue;
    double full_weight;
    /// The attention of the examples covered, and how much that adds to the clue's claim to stay.
    double reach;
    double breadth;
  };

  void set_weight(Clue& clue, double weight) {
    const double rise = weight - std::exchange(clue.weight, weight);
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
    for (Clue& clue : contest.clues) fit.step(clue);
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
