#include "learner/voting/boost.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "learner/core/coverage.h"
#include "learner/voting/logistic_regression.h"
#include "learner/voting/weighted_covering.h"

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
        examples_(examples),
        all_(covered_of(data.count(examples), label)),
        found_(examples.size() + 1) {
    for (const auto [row, weight] : examples) {
      const std::uint8_t side = data.label_of(row) == label ? 1 : 0;
      members_[side].push_back(static_cast<std::uint32_t>(contest_.sides.size()));
      contest_.sides.push_back(side);
      contest_.weights.push_back(weight);
    }
  }

  // There are many flags and each is rare, so they are gathered from the rows' lists.
  void offer_flags() {
    std::vector<std::uint32_t> sizes(data_.flag_count());
    for (const Example& example : examples_) {
      for (const AttributeId flag : data_.flags_of(example.row)) ++sizes[flag];
    }
    std::vector<std::vector<std::uint32_t>> covered(sizes.size());
    for (AttributeId flag = 0; flag < sizes.size(); ++flag) covered[flag].reserve(sizes[flag]);
    for (const std::vector<std::uint32_t>& side : members_) {
      for (const std::uint32_t i : side) {
        for (const AttributeId flag : data_.flags_of(examples_[i].row)) covered[flag].push_back(i);
      }
    }
    for (AttributeId flag = 0; flag < sizes.size(); ++flag) {
      enter({{{flag}}, std::move(covered[flag])});
    }
  }

  void offer(std::vector<Test> tests) {
    const LearnedRule rule{std::move(tests)};
    auto end = found_.begin();
    for (const std::vector<std::uint32_t>& side : members_) {
      for (const std::uint32_t i : side) {
        *end = i;
        end += rule.covers(data_, examples_[i].row) ? 1 : 0;
      }
    }
    enter({rule.tests, {found_.begin(), end}});
  }

  bool is_contested() const { return all_.positive > 0 && all_.negative > 0; }
  Contest take() { return std::move(contest_); }

 private:
  void enter(Clue clue) {
    const auto on_first_side = [&](std::uint32_t i) { return contest_.sides[i] == 0; };
    clue.on_first_side =
        std::ranges::partition_point(clue.covered, on_first_side) - clue.covered.begin();
    std::array<double, 2> by_side{};
    std::uint64_t fingerprint = 0;
    for (const std::size_t side : {0, 1}) {
      double weight = 0;
      for (const std::uint32_t i : clue.covered_on(side)) {
        weight += contest_.weights[i];
        fingerprint += hash_of(i, 0);
      }
      by_side[side] = weight;
    }
    // Clues that always come together count once.
    if (clue.covered.size() < kMinCovered || seen_.find(fingerprint) != HashIndex::kAbsent) return;
    seen_.find_or_add(fingerprint, 0);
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

  const Dataset& data_;
  const Examples& examples_;
  Covered all_;
  /// The examples of each side.
  std::array<std::vector<std::uint32_t>, 2> members_;
  std::vector<std::uint32_t> found_;
  Contest contest_;
  HashIndex seen_;
};

Contest contest_for(const Dataset& data, const Examples& examples, LabelId label) {
  ContestBuilder builder(data, examples, label);
  if (!builder.is_contested()) return builder.take();
  builder.offer_flags();
  for (auto attribute = static_cast<AttributeId>(data.flag_count());
       attribute < data.attributes().size(); ++attribute) {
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
