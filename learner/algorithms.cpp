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

std::vector<Algorithm> algorithm_table() {
  const std::string common = "mode max-false-positives features";
  const std::string tree = common + " max-depth min-leaf prune alpha confidence significance";
  return {
      {.name = "boost",
       .summary = "weighted rules that vote; by far the most accurate",
       .description = "Generates rules by weighted covering, weights them by logistic regression, "
                      "and keeps the most important.",
       .options = common + " max-rules",
       .defaults = {.mode = Mode::vote, .features = 40'000, .max_false_positives = 0.001},
       .learn_rules = learn_boost,
       .has_smooth_scores = true},
      {.name = "ripper",
       .summary = "a short list of rules, pruned and optimised",
       .description =
           "Grows each rule on two thirds of the mail by FOIL gain and prunes it on the rest, "
           "stops 64 bits above the best description length, optimises twice, and tightens the "
           "rules on all the mail. Beyond the textbook, it keeps the best of four runs with any "
           "better rules of the others, and gives a rule one more condition where that should "
           "spare unseen mail at no cost. Rarest label first, or `--target`.",
       .options = common + " min-coverage target",
       .learn_rules = learn_ripper},
      {.name = "covering",
       .summary = "plain sequential covering",
       .description =
           "Plain sequential covering. `--search general-to-specific` adds conditions, with a "
           "`--beam`, and takes the best rule of any label next, as CN2 does; it prefers words "
           "that are there to punctuation and absent ones. `specific-to-general` drops conditions "
           "from a random message. With that, `--target` or a vote, it learns label after label. A "
           "condition must pass a likelihood-ratio test at `--significance` 0.01.",
       .options = common + " min-coverage target search heuristic beam significance",
       .defaults = {.significance = 0.01},
       .learn_rules = learn_by_covering,
       .tests_significance = true},
      {.name = "hunt",
       .summary = "a plain tree",
       .description = "Top-down induction by `--impurity gini`, `entropy` or `error`, unpruned.",
       .options = tree + " min-gain exact impurity splits",
       .induction = {choose_by_impurity}},
      {.name = "id3",
       .summary = "a tree by information gain",
       .description = "Information gain and multiway splits, unpruned.",
       .options = tree + " min-gain exact",
       .induction = {choose_by_information_gain}},
      {.name = "c4.5",
       .summary = "a tree by gain ratio, pruned pessimistically",
       .description = "Gain ratio, missing values as fractional cases, and pessimistic pruning "
                      "with subtree raising.",
       .options = tree + " min-gain exact",
       .defaults = {.min_leaf = 2, .pruning = Pruning::pessimistic},
       .induction = {choose_by_gain_ratio, true}},
      {.name = "cart",
       .summary = "a binary tree by Gini, pruned by cost-complexity",
       .description = "Gini and binary splits. Cost-complexity pruning, with `--alpha` given or "
                      "cross-validated by the one-standard-error rule.",
       .options = tree + " min-gain exact",
       .defaults = {.splits = NominalSplits::subsets, .pruning = Pruning::cost_complexity},
       .induction = {choose_by_impurity}},
      {.name = "chaid",
       .summary = "a tree by chi-square tests",
       .description = "Merges alike categories, and splits on the least Bonferroni-adjusted "
                      "p-value while that is under 0.05.",
       .options = tree + " exact",
       .defaults = {.min_leaf = 2},
       .induction = {choose_by_chi_square},
       .tests_significance = true},
      {.name = "c5.0",
       .summary = "C4.5 with rule sets, winnowing and boosting",
       .description =
           "C4.5 as an unordered rule set in which each rule votes (correct+1)/(covered+2). "
           "`--winnow` drops useless attributes first, and `--trials` boosts.",
       .options = tree + " min-gain trials winnow",
       .defaults = {.mode = Mode::vote, .min_leaf = 2, .pruning = Pruning::pessimistic},
       .learn_rules = learn_c50},
  };
}

void require_consistent(const Algorithm& algorithm, const Parameters& parameters,
                        const std::map<std::string, std::string>& chosen) {
  if (parameters.alpha && parameters.pruning != Pruning::cost_complexity) {
    fail("--alpha is for --prune cost-complexity");
  }
  if (chosen.contains("significance") && !algorithm.tests_significance &&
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
  return std::ranges::count(split(options, ' '), parameter.name) != 0;
}

std::span<const Algorithm> algorithms() {
  static const std::vector<Algorithm> kAlgorithms = algorithm_table();
  return kAlgorithms;
}

std::vector<std::string_view> algorithms_taking(const ParameterInfo& parameter) {
  std::vector<std::string_view> names;
  for (const Algorithm& algorithm : algorithms()) {
    if (algorithm.takes(parameter)) names.push_back(algorithm.name);
  }
  return names;
}

const Algorithm& find_algorithm(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Algorithm& algorithm : algorithms()) {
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
           join(algorithms_taking(*parameter), ", "));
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
