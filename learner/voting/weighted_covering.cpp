#include "learner/voting/weighted_covering.h"

#include <algorithm>
#include <cmath>

#include "learner/covering/refiner.h"

namespace riddle {
namespace {

constexpr std::size_t kRounds = 30;
constexpr double kShrinkage = 0.6;
constexpr double kMinWeightCovered = 5;

// The flags come in order of merit; conjunctions of weak ones are mostly accidents.
constexpr AttributeId kFlagsTried = 300;

// With the exponential loss, G is the weight covered on one side less that on the other, and H is
// their sum. A rule's best weight is -G / (H + λ), and it then gains G² / (H + λ).
constexpr double kLambda = 5;
double step_of(Covered covered) {
  return (covered.positive - covered.negative) / (covered.total() + kLambda);
}
double gain_of(Covered covered) { return step_of(covered) * (covered.positive - covered.negative); }

// A further condition must raise the gain by more than the best of many would by chance.
constexpr double kMinRise = 12;

class Booster {
 public:
  Booster(const Dataset& data, Examples examples, LabelId label)
      : data_(data), counter_(data, kFlagsTried), examples_(std::move(examples)), label_(label) {}

  std::vector<Test> next_rule() {
    balance();
    LearnedRule rule;
    Examples covered = examples_;
    Covered weights;
    while (rule.tests.size() < kMaxConditions) {
      std::optional<Refinement> best;
      double to_beat = gain_of(weights) + kMinRise;
      for_each_refinement(counter_, covered, label_, 0, [&](const Refinement& step) {
        const bool same_side = (step.covered.positive - step.covered.negative) *
                                   (weights.positive - weights.negative) >=
                               0;
        // What a message lacks is no reason that a user would accept.
        if (!same_side || step.is_absence(data_) || step.covered.total() < kMinWeightCovered ||
            gain_of(step.covered) <= to_beat) {
          return;
        }
        best = step;
        to_beat = gain_of(step.covered);
      });
      if (!best) break;
      rule.tests.push_back(best->test());
      weights = best->covered;
      std::erase_if(covered,
                    [&](const Example& one) { return !rule.tests.back().passes(data_, one.row); });
    }
    const double factor = std::exp(kShrinkage * step_of(weights));
    // `covered` has kept the order of the examples.
    auto next = examples_.begin();
    for (const Example& one : covered) {
      next = std::ranges::find(next, examples_.end(), one.row, &Example::row);
      next->weight *= data_.label_of(one.row) == label_ ? 1 / factor : factor;
    }
    return rule.tests;
  }

 private:
  // The default rule's turn: afterwards both sides weigh the same, and no more than before.
  void balance() {
    const Covered all = covered_of(data_.count(examples_), label_);
    if (all.positive <= 0 || all.negative <= 0) return;
    const double factor = std::sqrt(all.negative / all.positive);
    for (auto& [row, weight] : examples_)
      weight *= data_.label_of(row) == label_ ? factor : 1 / factor;
  }

  const Dataset& data_;
  Counter counter_;
  Examples examples_;
  LabelId label_;
};

}  // namespace

std::vector<std::vector<Test>> find_conjunctions(const Dataset& data, const Examples& examples,
                                                 LabelId label) {
  Booster booster(data, examples, label);
  std::vector<std::vector<Test>> found;
  for (std::size_t round = 0; round < kRounds; ++round) {
    std::vector<Test> tests = booster.next_rule();
    if (tests.empty()) break;
    merge_tests(tests);
    if (tests.size() > 1) found.push_back(std::move(tests));
  }
  return found;
}

}  // namespace riddle
