#include "learner/trees/c50.h"

#include <algorithm>
#include <set>

#include "learner/trees/c45.h"
#include "learner/trees/pruning.h"
#include "learner/trees/rule_selection.h"
#include "learner/trees/tree_to_rules.h"

namespace riddle {
namespace {

constexpr Induction kC45{choose_by_gain_ratio, true};

// What the tree makes of a record if it may not look at one attribute.
void spread(const Tree& tree, const Dataset& data, Example part, std::optional<AttributeId> unseen,
            Counts& shares) {
  if (tree.is_leaf()) {
    shares[tree.label] += part.weight;
  } else if (tree.split.tests.front().attribute != unseen) {
    spread(tree.children[tree.branch_of(data, part.row)], data, part, unseen, shares);
  } else {
    const double total = std::max(sum(tree.counts), 1e-9);
    for (const Tree& child : tree.children) {
      spread(child, data, {part.row, part.weight * sum(child.counts) / total}, unseen, shares);
    }
  }
}

double errors_of(const Tree& tree, const Dataset& data, const Examples& examples,
                 std::optional<AttributeId> unseen = std::nullopt) {
  double errors = 0;
  for (const Example& example : examples) {
    Counts shares(data.label_count());
    spread(tree, data, example, unseen, shares);
    if (winner_of(shares, tree.label) != data.label_of(example.row)) errors += example.weight;
  }
  return errors;
}

void collect_attributes(const Tree& tree, std::set<AttributeId>& used) {
  if (!tree.is_leaf()) used.insert(tree.split.tests.front().attribute);
  for (const Tree& child : tree.children) collect_attributes(child, used);
}

double laplace(Covered covered) { return (covered.positive + 1) / (covered.total() + 2); }

Model learn_rule_set(Counter& counter, const Examples& examples, const Parameters& parameters) {
  Coverage coverage(counter.data(), examples);
  const Tree tree = learn_tree(counter, examples, kC45, parameters);
  std::vector<LearnedRule> rules = generalised_rules(tree, coverage, parameters.confidence);
  if (parameters.mode == Mode::first_match) {
    return select_list(rules, coverage, parameters);
  }
  for (LearnedRule& rule : rules) {
    rule.weight = laplace(coverage.count(coverage.rows_of(rule.tests), rule.label));
  }
  return select_voters(std::move(rules), coverage, parameters);
}

// Moves weight to the examples that `tree` gets wrong, and returns their former share. As in
// C5.0 they gain by addition, which is gentler on noise than AdaBoost's multiplying.
double reweigh(const Tree& tree, const Dataset& data, Examples& examples) {
  std::vector<bool> wrong;
  double total = 0;
  double missed = 0;
  for (const auto [row, weight] : examples) {
    wrong.push_back(tree.predict(data, row) != data.label_of(row));
    total += weight;
    missed += wrong.back() ? weight : 0;
  }
  const double moved = (total - 2 * missed) / 4;
  const auto mistakes = static_cast<double>(std::count(wrong.begin(), wrong.end(), true));
  for (std::size_t i = 0; i < examples.size() && mistakes > 0 && moved > 0; ++i) {
    double& weight = examples[i].weight;
    weight = wrong[i] ? weight + moved / mistakes : weight * (1 - moved / (total - missed));
  }
  return missed / total;
}

// A tree votes through the one leaf that a record reaches. Shortened rules overlap, and would give
// some trials several votes.
void join_committee(Model& committee, const Tree& tree, Coverage& coverage) {
  for (LearnedRule& rule : exact_rules(tree).rules) {
    const Covered covered = coverage.count(coverage.rows_of(rule.tests), rule.label);
    if (covered.positive == 0) continue;
    const auto same = std::ranges::find_if(committee.rules, [&](const LearnedRule& other) {
      return other.label == rule.label && std::ranges::is_permutation(other.tests, rule.tests);
    });
    rule.weight = laplace(covered);
    if (same == committee.rules.end()) {
      committee.rules.push_back(std::move(rule));
    } else {
      same->weight += rule.weight;
    }
  }
}

}  // namespace

std::vector<AttributeId> winnow(const Dataset& data, const Examples& examples,
                                const Parameters& parameters) {
  Random random(parameters.seed);
  const std::vector<Examples> halves = stratify(data, examples, 2, random);
  Counter counter(data);
  const Tree tree = learn_tree(counter, halves[0], kC45, parameters);
  const double errors = errors_of(tree, data, halves[1]);
  std::set<AttributeId> used;
  collect_attributes(tree, used);

  std::vector<AttributeId> dropped;
  for (AttributeId attribute = 0; attribute < data.attributes().size(); ++attribute) {
    if (used.contains(attribute) && errors_of(tree, data, halves[1], attribute) >= errors) continue;
    dropped.push_back(attribute);
    counter.ignore(attribute);
  }
  if (errors_of(learn_tree(counter, halves[0], kC45, parameters), data, halves[1]) > errors)
    return {};
  return dropped;
}

Model learn_c50(const Dataset& data, const Examples& examples, const Parameters& parameters) {
  Counter counter(data);
  if (parameters.winnow) {
    for (const AttributeId attribute : winnow(data, examples, parameters))
      counter.ignore(attribute);
  }
  if (parameters.trials == 1) return learn_rule_set(counter, examples, parameters);

  Model committee{.mode = Mode::vote, .default_label = data.best_label(data.count(examples))};
  Examples weighted = examples;
  for (std::size_t trial = 0; trial < parameters.trials; ++trial) {
    const Tree tree = learn_tree(counter, weighted, kC45, parameters);
    Coverage coverage(data, weighted);
    const double error = reweigh(tree, data, weighted);
    if (trial == 0 || error < 0.5) join_committee(committee, tree, coverage);
    if (error == 0 || error >= 0.5) break;
  }
  std::ranges::stable_sort(committee.rules, std::greater(), &LearnedRule::weight);
  return committee;
}

}  // namespace riddle
