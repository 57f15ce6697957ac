#include "learner/covering/refiner.h"

#include <cmath>
#include <numbers>

namespace riddle {
namespace {

double accuracy(Covered covered) {
  return covered.total() > 0 ? covered.positive / covered.total() : 0;
}

double bits(Covered covered) {
  return weighted_impurity(Impurity::entropy, std::array{covered.positive, covered.negative});
}

}  // namespace

Test Refinement::test() const {
  if (relation != Test::Relation::one_of) return {attribute, relation, operand};
  return {.attribute = attribute, .relation = relation, .categories = {static_cast<Code>(operand)}};
}

void for_each_refinement(Counter& counter, const Examples& examples, LabelId label,
                         double min_positive, const std::function<void(const Refinement&)>& visit) {
  using enum Test::Relation;
  const Dataset& data = counter.data();
  counter.count(examples);
  counter.for_each_histogram([&](const Histogram& histogram) {
    const auto offer = [&](Test::Relation relation, double operand, Covered covered) {
      if (covered.positive >= min_positive)
        visit({histogram.attribute, relation, operand, covered});
    };
    if (data.attributes()[histogram.attribute].scale == Scale::nominal) {
      for (std::size_t i = 0; i < histogram.size(); ++i) {
        offer(one_of, histogram.codes[i], covered_of(histogram.bin(i), label));
      }
      return;
    }
    const Covered known = covered_of(histogram.known, label);
    Covered below;
    for (std::size_t i = 0; i + 1 < histogram.size(); ++i) {
      below = below + covered_of(histogram.bin(i), label);
      const double threshold = threshold_after(data, histogram, i);
      offer(above, threshold, known - below);
      offer(at_most, threshold, below);
    }
  });
}

double foil_gain(Covered before, Covered after) {
  if (after.positive <= 0) return 0;
  return after.positive * std::log2(accuracy(after) / accuracy(before));
}

double quality(Heuristic heuristic, Covered covered, Covered all, double m) {
  switch (heuristic) {
    case Heuristic::accuracy:
      return accuracy(covered);
    case Heuristic::laplace:
      return (covered.positive + 1) / (covered.total() + 2);
    case Heuristic::m_estimate:
      return (covered.positive + m * accuracy(all)) / (covered.total() + m);
    case Heuristic::foil_gain:
      break;
  }
  return foil_gain(all, covered);
}

double likelihood_ratio(Covered before, Covered kept) {
  if (accuracy(kept) <= accuracy(before)) return 0;
  return 2 * std::numbers::ln2 * (bits(before) - bits(kept) - bits(before - kept));
}

}  // namespace riddle
