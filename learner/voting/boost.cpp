#include "learner/voting/boost.h"

#include <algorithm>
#include <cmath>

#include "learner/voting/candidates.h"
#include "learner/voting/logistic_regression.h"

namespace riddle {
namespace {

// A vote this small changes nothing that a reader could follow.
constexpr double kLeastWeight = 0.001;

// A rule's importance is its weight times this power of its support.
constexpr double kSupportPower = 0.2;

// For each example, the rules of all labels that cover it.
std::vector<std::size_t> count_voters(std::span<const BinaryProblem> problems) {
  std::vector<std::size_t> voters(problems.front().examples.size());
  for (const BinaryProblem& problem : problems) {
    for (std::size_t i = 0; i < voters.size(); ++i) voters[i] += problem.examples[i].rules.size();
  }
  return voters;
}

std::size_t typical_voters(std::span<const BinaryProblem> problems) {
  std::vector<std::size_t> voters = count_voters(problems);
  std::ranges::sort(voters);
  return std::clamp<std::size_t>(voters[voters.size() / 2], 1, kMaxNormalizeTo);
}

void fit_all(std::span<BinaryProblem> problems, Random& random) {
  const std::size_t typical = typical_voters(problems);
  std::vector<double> scales;
  for (const std::size_t voters : count_voters(problems))
    scales.push_back(scale_of_votes(typical, voters) * scale_of_votes(1, typical));
  for (BinaryProblem& problem : problems) fit_logistic_regression(problem, scales, random);
}

void keep_most_important(BinaryProblem& problem, std::size_t most) {
  std::vector<std::pair<double, std::size_t>> ranked;
  for (std::size_t i = 0; i < problem.rules.size(); ++i) {
    const CandidateRule& rule = problem.rules[i];
    if (rule.weight == 0) continue;
    ranked.emplace_back(-std::abs(rule.weight) * std::pow(rule.support, kSupportPower), i);
  }
  most = std::min(most, ranked.size());
  std::ranges::nth_element(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(most));
  std::vector<bool> kept(problem.rules.size());
  for (std::size_t i = 0; i < most; ++i) kept[ranked[i].second] = true;
  problem.keep_rules(kept);
}

// `problems` are those of the last labels.
Model vote_of(std::span<const BinaryProblem> problems, std::size_t labels) {
  Model vote{.mode = Mode::vote, .bias = Counts(labels), .normalize_to = typical_voters(problems)};
  auto label = static_cast<LabelId>(labels - problems.size());
  for (const BinaryProblem& problem : problems) {
    vote.bias[label] = problem.intercept;
    for (const CandidateRule& rule : problem.rules) {
      const double weight = std::abs(rule.weight) * scale_of_votes(1, *vote.normalize_to);
      if (weight >= kLeastWeight)
        vote.rules.push_back({rule.tests, rule.weight > 0 ? label : 0, weight});
    }
    ++label;
  }
  return vote;
}

// Lets the other labels' rules make up for `rule` where it is wrong. Returns whether it ever is.
bool add_offsets(std::span<BinaryProblem> problems, const Dataset& data, const Examples& examples,
                 const LearnedRule& rule, double scale) {
  const std::size_t first = data.label_count() - problems.size();
  bool is_ever_wrong = false;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    const LabelId label = data.label_of(examples[i].row);
    if (label == rule.label || label < first || !rule.covers(data, examples[i].row)) continue;
    problems[label - first].examples[i].offset -= rule.weight / scale;
    is_ever_wrong = true;
  }
  return is_ever_wrong;
}

}  // namespace

Model learn_boost(const Dataset& data, const Examples& examples, const Parameters& parameters) {
  // With two labels, the second against the first says it all.
  std::vector<BinaryProblem> problems;
  for (LabelId label = data.label_count() == 2 ? 1 : 0; label < data.label_count(); ++label)
    problems.push_back(one_against_rest(data, examples, label));

  Random random(parameters.seed);
  fit_all(problems, random);
  const bool has_fixed = parameters.fixed_rules && parameters.max_rules > 2 * kMaxFixedRules;
  std::size_t room = parameters.max_rules - (has_fixed ? kMaxFixedRules : 0);
  for (std::size_t i = 0; i < problems.size(); ++i) {
    keep_most_important(problems[i], room / (problems.size() - i));
    room -= problems[i].rules.size();
  }
  fit_all(problems, random);

  Model vote = vote_of(problems, data.label_count());
  if (has_fixed) {
    const std::vector<LearnedRule> fixed = parameters.fixed_rules(vote);
    const double scale = scale_of_votes(1, *vote.normalize_to);
    bool is_ever_wrong = false;
    for (const LearnedRule& rule : fixed)
      is_ever_wrong |= add_offsets(problems, data, examples, rule, scale);
    if (is_ever_wrong) {
      fit_all(problems, random);
      vote = vote_of(problems, data.label_count());
    }
    vote.rules.insert(vote.rules.end(), fixed.begin(), fixed.end());
  }
  std::ranges::stable_sort(vote.rules, std::greater(), &LearnedRule::weight);
  vote.settle_bias();
  return vote;
}

}  // namespace riddle
