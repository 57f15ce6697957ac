#include "learner/voting/candidates.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "learner/core/coverage.h"
#include "learner/voting/weighted_covering.h"

namespace riddle {
namespace {

constexpr std::array kQuantiles{0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97};

// The prior's scale is the naive Bayes log ratio, smoothed with this many pseudo-counts and
// flattened by this power.
constexpr double kSmoothing = 0.5;
constexpr double kLogRatioPower = 0.75;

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

// The rules that are more than one flag, each once.
std::vector<std::vector<Test>> further_rules(const Dataset& data, const Examples& examples,
                                             LabelId label) {
  std::vector<std::vector<Test>> rules = find_conjunctions(data, examples, label);
  for (auto attribute = static_cast<AttributeId>(data.flag_count());
       attribute < data.attributes().size(); ++attribute) {
    for (Test& test : tests_of(data, examples, attribute)) rules.push_back({std::move(test)});
  }
  for (std::vector<Test>& tests : rules) std::ranges::sort(tests);
  std::ranges::sort(rules);
  rules.erase(std::unique(rules.begin(), rules.end()), rules.end());
  return rules;
}

// 0 for a rule that tells nothing, or that may not vote for the side that it speaks for.
double prior_scale_of(const Dataset& data, std::span<const Test> tests, Covered covered,
                      Covered all, LabelId label) {
  const double unseen = kSmoothing / all.total();
  const double log_ratio = std::log((covered.positive / all.positive + unseen) /
                                    (covered.negative / all.negative + unseen));
  // With more than two labels, "not this label" has no label to vote for.
  if (log_ratio < 0 && data.label_count() > 2) return 0;
  const LabelId votes_for = log_ratio < 0 ? 1 - label : label;
  double weight = tests.size() == 1 ? 1 : kConjunctionWeight;
  for (const Test& test : tests) {
    const Attribute& attribute = data.attributes()[test.attribute];
    if (attribute.never_for == votes_for || attribute.weight == 0) return 0;
    if (tests.size() == 1) weight = attribute.weight;
  }
  return weight * std::copysign(std::pow(std::abs(log_ratio), kLogRatioPower), log_ratio);
}

}  // namespace

BinaryProblem one_against_rest(const Dataset& data, const Examples& examples, LabelId label) {
  BinaryProblem problem;
  const Covered all = covered_of(data.count(examples), label);
  std::vector<std::vector<Test>> further = further_rules(data, examples, label);
  problem.rules.reserve(data.flag_count() + further.size());
  for (AttributeId flag = 0; flag < data.flag_count(); ++flag) problem.rules.push_back({{{flag}}});
  for (std::vector<Test>& tests : further) problem.rules.push_back({std::move(tests)});

  std::vector<Covered> covered(problem.rules.size());
  problem.examples.reserve(examples.size());
  for (const auto [row, weight] : examples) {
    BinaryExample example{data.label_of(row) == label, weight};
    for (auto rule = static_cast<std::uint32_t>(data.flag_count()); rule < covered.size(); ++rule) {
      if (passes_all(problem.rules[rule].tests, data, row)) example.rules.push_back(rule);
    }
    const auto side = example.is_positive ? &Covered::positive : &Covered::negative;
    for (const AttributeId flag : data.flags_of(row)) covered[flag].*side += weight;
    for (const std::uint32_t rule : example.rules) covered[rule].*side += weight;
    problem.examples.push_back(std::move(example));
  }

  std::vector<bool> can_vote(covered.size());
  for (std::size_t i = 0; i < covered.size() && all.positive > 0 && all.negative > 0; ++i) {
    CandidateRule& rule = problem.rules[i];
    rule.support = covered[i].total();
    rule.prior_scale = prior_scale_of(data, rule.tests, covered[i], all, label);
    can_vote[i] = rule.support > 0 && std::abs(rule.prior_scale) > 1e-3;
  }
  // The flags are most of a fit's memory, so only those that can vote are copied.
  const Renumbering renumbering = problem.keep_rules(can_vote);
  std::vector<std::uint32_t> rules;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    std::vector<std::uint32_t>& own = problem.examples[i].rules;
    renumbering.apply(data.flags_of(examples[i].row), rules);
    rules.insert(rules.end(), own.begin(), own.end());
    own = rules;
  }
  return problem;
}

}  // namespace riddle
