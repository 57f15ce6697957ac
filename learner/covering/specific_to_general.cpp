#include <algorithm>

#include "learner/covering/covering.h"
#include "learner/covering/refiner.h"

namespace riddle {
namespace {

// A number is bounded at up to this many places, so that dropping a bound widens the range a step.
constexpr std::size_t kMaxBounds = 32;

// A record that gives no rule may just be noise, so the search ends only after this many in a row.
constexpr std::size_t kMaxBarrenRecords = 30;

std::vector<Test> describe(const Dataset& data, Row row) {
  using enum Test::Relation;
  std::vector<Test> tests;
  for (AttributeId attribute = 0; attribute < data.attributes().size(); ++attribute) {
    const std::vector<double>& levels = data.attributes()[attribute].levels;
    const Code code = data.code(attribute, row);
    if (code == kMissing) continue;
    if (data.attributes()[attribute].scale == Scale::nominal) {
      tests.push_back({.attribute = attribute, .relation = one_of, .categories = {code}});
      continue;
    }
    const std::size_t step = levels.size() / (kMaxBounds + 1) + 1;
    for (std::size_t next = step; next < levels.size(); next += step) {
      tests.push_back(
          {attribute, code >= next ? above : at_most, (levels[next - 1] + levels[next]) / 2});
    }
  }
  return tests;
}

class Generaliser {
 public:
  Generaliser(Coverage& coverage, const Bits& rows, LabelId label, const Parameters& parameters)
      : coverage_(coverage),
        rows_(rows),
        label_(label),
        heuristic_(parameters.heuristic),
        critical_(chi_square_critical(parameters.significance)),
        all_(coverage.count(rows, label)) {}

  Covered covered_by(const std::vector<Test>& tests) const {
    return coverage_.count(rows_ & coverage_.rows_of(tests), label_);
  }
  double quality_of(Covered covered) const { return quality(heuristic_, covered, all_); }

  std::vector<Test> generalise(std::vector<Test> tests) {
    // Most single drops change nothing at first. Trying the weakest tests first lets them go while
    // the strong ones still keep the negative examples out.
    std::vector<std::pair<double, Test>> ranked;
    for (Test& test : tests) ranked.emplace_back(strength_of(test), std::move(test));
    std::ranges::sort(ranked);
    std::ranges::transform(ranked, tests.begin(),
                           [](auto& entry) { return std::move(entry.second); });
    for (const bool by_significance : {false, true}) {
      while (drop_tests(tests, by_significance)) {
      }
    }
    std::ranges::reverse(tests);
    return tests;
  }

 private:
  double strength_of(const Test& test) {
    const auto [known, is_new] = strengths_.try_emplace(test);
    if (is_new)
      known->second = foil_gain(all_, coverage_.count(rows_ & coverage_.rows_of(test), label_));
    return known->second;
  }

  bool drop_tests(std::vector<Test>& tests, bool by_significance) {
    std::vector<Bits> passing_rest(tests.size() + 1, rows_);
    for (std::size_t i = tests.size(); i-- > 0;) {
      passing_rest[i] = passing_rest[i + 1] & coverage_.rows_of(tests[i]);
    }
    Covered with = coverage_.count(passing_rest.front(), label_);
    Bits passing_kept = rows_;
    std::vector<Test> kept;
    for (std::size_t i = 0; i < tests.size(); ++i) {
      const Covered without = coverage_.count(passing_kept & passing_rest[i + 1], label_);
      if (quality_of(without) >= quality_of(with) ||
          (by_significance && likelihood_ratio(without, with) <= critical_)) {
        with = without;
      } else {
        passing_kept &= coverage_.rows_of(tests[i]);
        kept.push_back(tests[i]);
      }
    }
    return std::exchange(tests, kept).size() > kept.size();
  }

  Coverage& coverage_;
  const Bits& rows_;
  LabelId label_;
  Heuristic heuristic_;
  double critical_;
  Covered all_;
  std::map<Test, double> strengths_;
};

}  // namespace

std::optional<LearnedRule> search_specific_to_general(Coverage& coverage, const Bits& rows,
                                                      LabelId label, const Parameters& parameters,
                                                      Random& random) {
  const Dataset& data = coverage.data();
  Examples records = coverage.examples(rows);
  std::erase_if(records,
                [&](const Example& example) { return data.label_of(example.row) != label; });
  random.shuffle(records);

  Generaliser generaliser(coverage, rows, label, parameters);
  std::optional<LearnedRule> best;
  std::pair<double, double> best_merit;
  for (std::size_t tried = 0; tried < records.size(); ++tried) {
    if (tried >= (best ? parameters.beam : parameters.beam + kMaxBarrenRecords)) break;
    std::vector<Test> tests = generaliser.generalise(describe(data, records[tried].row));
    const Covered covered = generaliser.covered_by(tests);
    const std::pair merit(generaliser.quality_of(covered), covered.positive);
    if (!tests.empty() && is_acceptable(covered, parameters) && (!best || merit > best_merit)) {
      best = LearnedRule{std::move(tests), label};
      best_merit = merit;
    }
  }
  return best;
}

}  // namespace riddle
