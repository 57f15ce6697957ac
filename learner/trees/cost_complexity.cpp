#include <algorithm>
#include <cmath>
#include <limits>

#include "base/parallel.h"
#include "learner/trees/pruning.h"

namespace riddle {
namespace {

constexpr std::size_t kFolds = 10;
constexpr double kCostRounding = 1e-9;

// Returns errors + alpha * leaves of what is left.
double prune_to_cost(Tree& tree, double alpha) {
  const double as_leaf = tree.errors_as_leaf() + alpha;
  double as_tree = 0;
  for (Tree& child : tree.children) as_tree += prune_to_cost(child, alpha);
  if (!tree.is_leaf() && as_tree < as_leaf - kCostRounding) return as_tree;
  tree.make_leaf();
  return as_leaf;
}

struct Subtree {
  double errors = 0;
  double leaves = 0;
  /// The least alpha at which some node below is better as a leaf.
  double weakest_link = std::numeric_limits<double>::infinity();
};

Subtree measure(const Tree& tree) {
  if (tree.is_leaf()) return {tree.errors_as_leaf(), 1};
  Subtree whole;
  for (const Tree& child : tree.children) {
    const Subtree part = measure(child);
    whole = {whole.errors + part.errors, whole.leaves + part.leaves,
             std::min(whole.weakest_link, part.weakest_link)};
  }
  const double own = (tree.errors_as_leaf() - whole.errors) / (whole.leaves - 1);
  whole.weakest_link = std::min(whole.weakest_link, own);
  return whole;
}

// One alpha for each tree of the nested sequence: the geometric mean of the ends of its range.
std::vector<double> typical_alphas(Tree tree) {
  std::vector<double> alphas;
  double alpha = 0;
  for (prune_to_cost(tree, 0); !tree.is_leaf(); prune_to_cost(tree, alpha + kCostRounding)) {
    const double next = measure(tree).weakest_link;
    alphas.push_back(std::sqrt(alpha * next));
    alpha = next;
  }
  alphas.push_back(sum(tree.counts));
  return alphas;
}

}  // namespace

void prune_by_cost_complexity(Tree& tree, double alpha) { prune_to_cost(tree, alpha); }

double cross_validate_alpha(const Tree& tree, const Counter& counter, const Examples& examples,
                            const Induction& induction, const Parameters& parameters) {
  const Dataset& data = counter.data();
  const std::vector<double> alphas = typical_alphas(tree);
  const double total = sum(tree.counts);
  Random random(parameters.seed);
  const std::vector<Examples> folds = stratify(data, examples, kFolds, random);

  std::vector<Counts> errors_by_fold(kFolds, Counts(alphas.size()));
  parallel_for(kFolds, parameters.threads, [&](std::size_t fold) {
    Counter own = counter;
    Tree grown = grow_tree(own, all_but(folds, fold), induction, parameters);
    for (std::size_t i = 0; i < alphas.size(); ++i) {
      prune_to_cost(grown, alphas[i] * sum(grown.counts) / total);
      for (const auto [row, weight] : folds[fold]) {
        if (grown.predict(data, row) != data.label_of(row)) errors_by_fold[fold][i] += weight;
      }
    }
  });
  Counts errors(alphas.size());
  for (const Counts& of_fold : errors_by_fold) add_to(errors, of_fold);

  const double least = std::ranges::min(errors);
  const double standard_error = std::sqrt(std::max(0.0, least * (1 - least / total)));
  std::size_t chosen = alphas.size() - 1;
  while (errors[chosen] > least + standard_error + kCostRounding) --chosen;
  return alphas[chosen];
}

}  // namespace riddle
