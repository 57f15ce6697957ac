#include "learner/voting/candidates.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/hash.h"
#include "learner/core/coverage.h"
#include "learner/voting/weighted_covering.h"

namespace riddle {
namespace {

constexpr std::array kQuantiles{0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97};
constexpr std::size_t kMinCovered = 3;

// The prior's scale is the naive Bayes log ratio, smoothed with this many pseudo-counts and
// flattened by this power.
constexpr double kSmoothing = 0.6;
constexpr double kLogRatioPower = 0.7;

// A conjunction was picked for fitting these very examples, so its ratio flatters it.
constexpr double kConjunctionWeight = 0.3;

std::vector<Test> tests_of(const Dataset& data, const Examples& examples, AttributeId attribute) {
  using enum Test::Relation;
  const Attribute& about = data.attributes()[attribute];
  std::vector<Test> tests;
  if (about.scale == Scale::nominal) {
    for (Code code = 0; code < about.levels.size(); ++code) {
      tests.push_back({.attribute = attribute, .relation = one_of, .categories = {code}});
    }
    return tests;
  }
  std::vector<Code> codes;
  for (const Example& example : examples) codes.push_back(data.code(attribute, example.row));
  std::erase(codes, kMissing);
  std::ranges::sort(codes);
  for (std::size_t i = 0; i < kQuantiles.size() && !codes.empty(); ++i) {
    const Code code =
        codes[static_cast<std::size_t>(kQuantiles[i] * static_cast<double>(codes.size()))];
    for (const auto relation : {above, at_most})
      tests.push_back({attribute, relation, about.levels[code]});
  }
  return tests;
}

class CandidateGenerator {
 public:
  CandidateGenerator(const Dataset& data, const Examples& examples, LabelId label)
      : data_(data),
        examples_(examples),
        totals_(covered_of(data.count(examples), label)),
        found_(examples.size() + 1) {
    for (const auto [row, weight] : examples) {
      problem_.classes.push_back(data.label_of(row) == label ? 1 : 0);
      problem_.weights.push_back(weight);
    }
    std::vector<std::uint32_t> all(examples.size());
    std::iota(all.begin(), all.end(), 0);
    std::ranges::stable_partition(all, [&](std::uint32_t i) { return is_negative(i); });
    problem_.examples = by_class(std::move(all));
  }

  // There are many flags and each is rare, so they are gathered from the rows' lists.
  void add_flags() {
    std::vector<std::uint32_t> sizes(data_.flag_count());
    for (const Example& example : examples_) {
      for (const AttributeId flag : data_.flags_of(example.row)) ++sizes[flag];
    }
    std::vector<std::vector<std::uint32_t>> covered(sizes.size());
    for (AttributeId flag = 0; flag < sizes.size(); ++flag) covered[flag].reserve(sizes[flag]);
    for (const std::uint32_t i : problem_.examples.all) {
      for (const AttributeId flag : data_.flags_of(examples_[i].row)) covered[flag].push_back(i);
    }
    for (AttributeId flag = 0; flag < sizes.size(); ++flag) {
      consider({{{flag}}, by_class(std::move(covered[flag]))});
    }
  }

  void add(std::vector<Test> tests) {
    const LearnedRule rule{std::move(tests)};
    auto end = found_.begin();
    for (const std::uint32_t i : problem_.examples.all) {
      *end = i;
      end += rule.covers(data_, examples_[i].row) ? 1 : 0;
    }
    consider({rule.tests, by_class({found_.begin(), end})});
  }

  bool has_both_classes() const { return totals_.positive > 0 && totals_.negative > 0; }
  BinaryProblem take() { return std::move(problem_); }

 private:
  bool is_negative(std::uint32_t example) const { return problem_.classes[example] == 0; }

  ExamplesByClass by_class(std::vector<std::uint32_t> negatives_first) const {
    const std::size_t negatives =
        std::ranges::partition_point(negatives_first,
                                     [&](std::uint32_t i) { return is_negative(i); }) -
        negatives_first.begin();
    return {std::move(negatives_first), negatives};
  }

  void consider(CandidateRule rule) {
    std::array<double, 2> covered{};
    std::uint64_t fingerprint = 0;
    for (const std::size_t which : {0, 1}) {
      double weight = 0;
      for (const std::uint32_t i : rule.covered.of_class(which)) {
        weight += problem_.weights[i];
        fingerprint += hash_of(i, 0);
      }
      covered[which] = weight;
    }
    if (rule.covered.all.size() < kMinCovered || seen_.find(fingerprint) != HashIndex::kAbsent)
      return;
    seen_.find_or_add(fingerprint, 0);
    const double unseen = kSmoothing / totals_.total();
    const double log_ratio = std::log((covered[1] / totals_.positive + unseen) /
                                      (covered[0] / totals_.negative + unseen));
    const double weight = rule.tests.size() == 1
                              ? data_.attributes()[rule.tests[0].attribute].weight
                              : kConjunctionWeight;
    rule.prior_scale =
        weight * std::copysign(std::pow(std::abs(log_ratio), kLogRatioPower), log_ratio);
    // With more than two labels, "not this label" has no label to vote for.
    const bool can_vote = data_.label_count() == 2 || rule.prior_scale > 0;
    if (can_vote && std::abs(rule.prior_scale) > 1e-3) problem_.rules.push_back(std::move(rule));
  }

  const Dataset& data_;
  const Examples& examples_;
  Covered totals_;
  std::vector<std::uint32_t> found_;
  BinaryProblem problem_;
  HashIndex seen_;
};

}  // namespace

BinaryProblem one_against_rest(const Dataset& data, const Examples& examples, LabelId label) {
  CandidateGenerator generator(data, examples, label);
  if (!generator.has_both_classes()) return generator.take();
  generator.add_flags();
  for (auto attribute = static_cast<AttributeId>(data.flag_count());
       attribute < data.attributes().size(); ++attribute) {
    for (Test& test : tests_of(data, examples, attribute)) generator.add({std::move(test)});
  }
  for (std::vector<Test>& tests : find_conjunctions(data, examples, label))
    generator.add(std::move(tests));
  return generator.take();
}

}  // namespace riddle
