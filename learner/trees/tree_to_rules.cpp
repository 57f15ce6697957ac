#include "learner/trees/tree_to_rules.h"

#include <algorithm>
#include <set>

#include "learner/trees/rule_selection.h"

namespace riddle {
namespace {

void collect_leaves(const Tree& tree, std::vector<Test>& path, std::vector<LearnedRule>& rules) {
  if (tree.is_leaf() && !path.empty()) {
    rules.push_back({path, tree.label});
    merge_tests(rules.back().tests);
  }
  for (std::size_t i = 0; i < tree.children.size(); ++i) {
    path.push_back(tree.split.tests[i]);
    collect_leaves(tree.children[i], path, rules);
    path.pop_back();
  }
}

// Drops, one at a time, the condition whose loss leaves the lowest estimated error rate, while that
// is no higher than before.
void generalise(LearnedRule& rule, Coverage& coverage, const PessimisticErrors& estimate) {
  const auto error_rate = [&](Covered covered) {
    return covered.total() > 0 ? estimate(covered.total(), covered.negative) / covered.total() : 1;
  };
  Bits rows = coverage.rows_of(rule.tests);
  Covered covered = coverage.count(rows, rule.label);
  while (rule.tests.size() > 1) {
    std::vector<Bits> gained = coverage.rows_without_each(rule.tests, coverage.all());
    std::vector<Covered> without;
    std::vector<double> rates;
    for (Bits& more : gained) {
      without.push_back(covered + coverage.count(more -= rows, rule.label));
      rates.push_back(error_rate(without.back()));
    }
    const auto best = std::ranges::min_element(rates) - rates.begin();
    if (rates[best] > error_rate(covered)) return;
    rule.tests.erase(rule.tests.begin() + best);
    rows |= gained[best];
    covered = without[best];
  }
}

}  // namespace

Model exact_rules(const Tree& tree) {
  Model list{.default_label = tree.label};
  std::vector<Test> path;
  collect_leaves(tree, path, list.rules);
  return list;
}

std::vector<LearnedRule> generalised_rules(const Tree& tree, Coverage& coverage,
                                           double confidence) {
  const PessimisticErrors estimate(confidence);
  std::vector<LearnedRule> rules;
  std::set<std::pair<LabelId, std::set<Test>>> seen;
  for (LearnedRule& rule : exact_rules(tree).rules) {
    if (coverage.count(coverage.rows_of(rule.tests), rule.label).positive == 0) continue;
    generalise(rule, coverage, estimate);
    if (seen.insert({rule.label, {rule.tests.begin(), rule.tests.end()}}).second) {
      rules.push_back(std::move(rule));
    }
  }
  return rules;
}

Model rules_from_tree(const Tree& tree, const Dataset& data, const Examples& examples,
                      const Parameters& parameters) {
  Coverage coverage(data, examples);
  if (parameters.exact) {
    Model exact = exact_rules(tree);
    // The rules exclude each other, so any vote is won by the one that triggers.
    exact.mode = parameters.mode;
    return exact;
  }
  std::vector<LearnedRule> rules = generalised_rules(tree, coverage, parameters.confidence);
  if (parameters.mode == Mode::first_match) {
    return select_list(rules, coverage, parameters);
  }
  for (LearnedRule& rule : rules) {
    const Covered covered = coverage.count(coverage.rows_of(rule.tests), rule.label);
    rule.weight = covered.positive / covered.total();
  }
  Model vote = select_voters(std::move(rules), coverage, parameters);
  vote.weighting = Weighting::accuracy;
  return vote;
}

}  // namespace riddle
