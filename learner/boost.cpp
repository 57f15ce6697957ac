#include "learner/boost.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/hash.h"
#include "learner/coverage.h"
#include "learner/joint_fit.h"
#include "learner/weighted_covering.h"

namespace riddle {
namespace {

constexpr std::array kQuantiles{0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97};
constexpr std::size_t kMinCovered = 3;

// The lean is the naive Bayes log ratio, with this many made-up examples and flattened by this
// power.
constexpr double kSmoothing = 0.6;
constexpr double kLeanPower = 0.7;

// A conjunction was picked for fitting these very examples, so its ratio flatters it.
constexpr double kConjunctionEmphasis = 0.3;

// A vote this small changes nothing that a reader could follow.
constexpr double kLeastWeight = 0.005;

std::vector<Test> tests_of(const Dataset& data, const Examples& examples, AttributeId attribute) {
  using enum Test::Relation;
  const Attribute& about = data.attributes()[attribute];
  if (about.scale == Scale::flag) return {{attribute}};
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

class ContestBuilder {
 public:
  ContestBuilder(const Dataset& data, const Examples& examples, LabelId label)
      : data_(data),
        coverage_(data, examples),
        position_(data.rows()),
        all_(covered_of(data.count(examples), label)) {
    for (const auto [row, weight] : examples) {
      position_[row] = static_cast<std::uint32_t>(contest_.sides.size());
      contest_.sides.push_back(data.label_of(row) == label ? 1 : 0);
      contest_.weights.push_back(weight);
    }
  }

  void offer(std::vector<Test> tests) {
    const bool is_flag = tests.size() == 1 && tests[0].attribute < data_.flag_count();
    const Bits rows =
        is_flag ? coverage_.all() & data_.rows_with(tests[0].attribute) : coverage_.rows_of(tests);
    Clue clue{std::move(tests)};

    std::array<double, 2> by_side{};
    std::uint64_t fingerprint = 0;
    rows.for_each([&](std::size_t row) {
      const std::uint32_t i = clue.covered.emplace_back(position_[row]);
      by_side[contest_.sides[i]] += contest_.weights[i];
      fingerprint += hash_of(row, 0);
    });
    // Clues that always come together count once.
    if (clue.covered.size() < kMinCovered || !seen_.insert(fingerprint).second) return;
    const double unseen = kSmoothing / all_.total();
    const double log_ratio =
        std::log((by_side[1] / all_.positive + unseen) / (by_side[0] / all_.negative + unseen));
    const double emphasis = clue.tests.size() == 1
                                ? data_.attributes()[clue.tests[0].attribute].emphasis
                                : kConjunctionEmphasis;
    clue.lean = emphasis * std::copysign(std::pow(std::abs(log_ratio), kLeanPower), log_ratio);
    // With more than two labels, "not this label" has no label to vote for.
    const bool can_vote = data_.label_count() == 2 || clue.lean > 0;
    if (can_vote && std::abs(clue.lean) > 1e-3) contest_.clues.push_back(std::move(clue));
  }

  bool is_contested() const { return all_.positive > 0 && all_.negative > 0; }
  Contest take() { return std::move(contest_); }

 private:
  const Dataset& data_;
  Coverage coverage_;
  std::vector<std::uint32_t> position_;
  Covered all_;
  Contest contest_;
  std::set<std::uint64_t> seen_;
};

Contest contest_for(const Dataset& data, const Examples& examples, LabelId label) {
  ContestBuilder builder(data, examples, label);
  if (!builder.is_contested()) return builder.take();
  for (AttributeId attribute = 0; attribute < data.attributes().size(); ++attribute) {
    for (Test& test : tests_of(data, examples, attribute)) builder.offer({std::move(test)});
  }
  for (std::vector<Test>& tests : find_conjunctions(data, examples, label))
    builder.offer(std::move(tests));
  return builder.take();
}

}  // namespace

Model learn_boost(const Dataset& data, const Examples& examples, const Parameters& parameters) {
  // With two labels, the second against the first says it all.
  const LabelId first = data.label_count() == 2 ? 1 : 0;
  Model vote{.mode = Mode::vote, .bias = Counts(data.label_count())};
  Random random(parameters.seed);
  for (LabelId label = first; label < data.label_count(); ++label) {
    Contest contest = contest_for(data, examples, label);
    fit_jointly(contest, random);
    thin_out(contest, (parameters.max_rules - vote.rules.size()) / (data.label_count() - label));
    vote.bias[label] = contest.intercept;
    for (Clue& clue : contest.clues) {
      if (std::abs(clue.weight) < kLeastWeight) continue;
      vote.rules.push_back(
          {std::move(clue.tests), clue.weight > 0 ? label : 0, std::abs(clue.weight)});
    }
  }
  std::ranges::stable_sort(vote.rules, std::greater(), &LearnedRule::weight);
  vote.settle_bias();
  return vote;
}

}  // namespace riddle
