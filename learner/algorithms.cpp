#include "learner/algorithms.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "learner/covering/covering.h"
#include "learner/covering/ripper.h"
#include "learner/trees/c45.h"
#include "learner/trees/c50.h"
#include "learner/trees/chaid.h"
#include "learner/trees/pruning.h"
#include "learner/trees/splits.h"
#include "learner/trees/tree_to_rules.h"
#include "learner/voting/boost.h"

namespace riddle {
namespace {

// clang-format off
constexpr auto kAlgorithms = std::to_array<Algorithm>({
  {"boost", "weighted rules that vote; by far the most accurate",
   {.mode = Mode::vote, .features = 15'000, .max_false_positives = 0.001, .discount_repeats = true}, learn_boost, {}, true},
  {"ripper", "a short list of rules, pruned and optimised", {}, learn_ripper},
  {"covering", "plain sequential covering", {.significance = 0.001}, learn_by_covering},
  {"hunt", "a plain tree", {}, nullptr, {choose_by_impurity}},
  {"id3", "a tree by information gain", {}, nullptr, {choose_by_information_gain}},
  {"c4.5", "a tree by gain ratio, pruned pessimistically",
   {.min_leaf = 2, .pruning = Pruning::pessimistic}, nullptr, {choose_by_gain_ratio, true}},
  {"cart", "a binary tree by Gini, pruned by cost-complexity",
   {.splits = NominalSplits::subsets, .pruning = Pruning::cost_complexity}, nullptr, {choose_by_impurity}},
  {"chaid", "a tree by chi-square tests", {.min_leaf = 2}, nullptr, {choose_by_chi_square}},
  {"c5.0", "C4.5 with rule sets, winnowing and boosting",
   {.mode = Mode::vote, .min_leaf = 2, .pruning = Pruning::pessimistic}, learn_c50},
});
// clang-format on

void require_consistent(const Algorithm& algorithm, const Parameters& parameters,
                        const std::map<std::string, std::string>& chosen) {
  if (parameters.alpha && parameters.pruning != Pruning::cost_complexity) {
    fail("--alpha is for --prune cost-complexity");
  }
  const bool always_tests = algorithm.name == "covering" || algorithm.name == "chaid";
  if (chosen.contains("significance") && !always_tests &&
      parameters.pruning != Pruning::chi_square) {
    fail("with {}, --significance is for --prune chi-square", algorithm.name);
  }
  if (algorithm.has_smooth_scores && parameters.mode != Mode::vote)
    fail("{} learns only a vote; for a list, try --algorithm ripper", algorithm.name);
  if (parameters.trials > 1 && parameters.mode != Mode::vote) fail("--trials needs --mode vote");
}

}  // namespace

Model Algorithm::learn(const Dataset& data, const Examples& examples,
                       const Parameters& parameters) const {
  if (learn_rules != nullptr) return learn_rules(data, examples, parameters);
  Counter counter(data);
  return rules_from_tree(learn_tree(counter, examples, induction, parameters), data, examples,
                         parameters);
}

bool Algorithm::takes(const ParameterInfo& parameter) const {
  return std::ranges::count(split(parameter.algorithms, ' '), name) != 0;
}

std::span<const Algorithm> algorithms() { return kAlgorithms; }

const Algorithm& find_algorithm(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Algorithm& algorithm : kAlgorithms) {
    if (equals_ignoring_case(algorithm.name, name)) return algorithm;
    names.push_back(algorithm.name);
  }
  fail("unknown algorithm {}{}", in_quotes(name), suggest(name, names));
}

Parameters configure(const Algorithm& algorithm, const std::map<std::string, std::string>& chosen,
                     std::span<const std::string> labels) {
  Parameters parameters = algorithm.defaults;
  if (!has_ham_and_spam(labels)) parameters.max_false_positives.reset();
  for (const auto& [name, value] : chosen) {
    const auto parameter = std::ranges::find(parameter_table(), name, &ParameterInfo::name);
    if (parameter == parameter_table().end()) fail("unknown option --{}", name);
    if (!algorithm.takes(*parameter)) {
      fail("{} does not take --{}, which is for: {}", algorithm.name, name,
           join(split(parameter->algorithms, ' '), ", "));
    }
    try {
      parameter->set(parameters, value, labels);
    } catch (const Error& error) {
      fail("--{}: {}", name, error.what());
    }
  }
  require_consistent(algorithm, parameters, chosen);
  return parameters;
}

}  // namespace riddle
