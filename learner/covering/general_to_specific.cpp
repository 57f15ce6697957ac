#include <algorithm>

#include "learner/covering/covering.h"
#include "learner/covering/refiner.h"

namespace riddle {
namespace {

struct BeamRule {
  std::vector<Test> tests;
  Covered covered;
  double quality = 0;
  /// Made-up mistakes, for the conditions that would not persuade a reader.
  double penalty = 0;
};

constexpr double kPenaltyOfWeakReason = 2;

double penalty_of(const Dataset& data, const Refinement& step) {
  return (step.is_absence(data) ? kPenaltyOfWeakReason : 0) +
         (data.attributes()[step.attribute].is_weak_reason ? kPenaltyOfWeakReason : 0);
}

// Of equally good rules, the one that covers more.
bool better(const BeamRule& a, const BeamRule& b) {
  return std::tie(a.quality, a.covered.positive) > std::tie(b.quality, b.covered.positive);
}

// The best few candidates, best first.
class Beam {
 public:
  explicit Beam(std::size_t width) : width_(width) {}

  bool has_room_for(const BeamRule& candidate) const {
    return kept_.size() < width_ || better(candidate, kept_.back());
  }

  void add(BeamRule candidate) {
    const auto same = [&](const BeamRule& other) {
      return std::ranges::is_permutation(other.tests, candidate.tests);
    };
    if (std::ranges::any_of(kept_, same)) return;
    kept_.insert(std::ranges::upper_bound(kept_, candidate, better), std::move(candidate));
    if (kept_.size() > width_) kept_.pop_back();
  }

  std::vector<BeamRule> take() { return std::exchange(kept_, {}); }

 private:
  std::size_t width_;
  std::vector<BeamRule> kept_;
};

}  // namespace

std::optional<RatedRule> search_general_to_specific(Coverage& coverage, const Bits& rows,
                                                    LabelId label, const Parameters& parameters,
                                                    double m) {
  const Covered all = coverage.count(rows, label);
  const double critical = chi_square_critical(parameters.significance);
  Counter counter(coverage.data());
  Beam next(parameters.beam);
  std::optional<BeamRule> best;

  for (std::vector<BeamRule> beam{{{}, all}}; !beam.empty(); beam = next.take()) {
    for (const BeamRule& rule : beam) {
      const bool counts = !rule.tests.empty() && is_acceptable(rule.covered, parameters);
      if (counts && (!best || better(rule, *best))) best = rule;
      if (rule.covered.negative <= 0) continue;
      const Examples covered = coverage.examples(rows & coverage.rows_of(rule.tests));
      for_each_refinement(
          counter, covered, label, parameters.min_coverage, [&](const Refinement& step) {
            // A rule opens with something that its examples have.
            if (rule.tests.empty() && step.is_absence(coverage.data())) return;
            const double penalty = rule.penalty + penalty_of(coverage.data(), step);
            const double worth =
                quality(parameters.heuristic, step.covered + Covered{0, penalty}, all, m);
            BeamRule refined{{}, step.covered, worth, penalty};
            if (!next.has_room_for(refined)) return;
            if (likelihood_ratio(rule.covered, step.covered) <= critical) return;
            refined.tests = rule.tests;
            refined.tests.push_back(step.test());
            next.add(std::move(refined));
          });
    }
  }
  if (!best) return std::nullopt;
  return RatedRule{{std::move(best->tests), label}, best->quality};
}

}  // namespace riddle
