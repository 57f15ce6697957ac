#include "learner/trees/pruning.h"

#include <algorithm>
#include <cmath>

namespace riddle {
namespace {

class PessimisticPruner {
 public:
  PessimisticPruner(const Dataset& data, bool fractional_cases, double confidence)
      : data_(data), fractional_cases_(fractional_cases), estimate_(confidence) {}

  /// Returns the estimated errors of what is left.
  double prune(Tree& tree, const Examples& examples, LabelId parent_label) const {
    // A smaller tree wins even if it is worse by this much.
    constexpr double kSlack = 0.1;
    tree.counts = data_.count(examples);
    tree.label = examples.empty() ? parent_label : data_.best_label(tree.counts);
    const double as_leaf = errors_of(tree.counts);
    if (tree.is_leaf()) return as_leaf;

    double as_tree = 0;
    std::vector<Examples> branches = partition(data_, examples, tree.split, fractional_cases_);
    for (std::size_t i = 0; i < branches.size(); ++i) {
      as_tree += prune(tree.children[i], std::exchange(branches[i], {}), tree.label);
    }
    Tree& largest =
        *std::ranges::max_element(tree.children, {}, [](auto& child) { return sum(child.counts); });
    const double as_branch = errors_if_raised(largest, examples);
    if (as_leaf <= std::min(as_tree, as_branch) + kSlack) {
      tree.make_leaf();
      return as_leaf;
    }
    if (as_branch > as_tree + kSlack) return as_tree;
    tree = Tree(std::move(largest));
    return prune(tree, examples, parent_label);
  }

 private:
  double errors_of(const Counts& counts) const {
    return estimate_(sum(counts), sum(counts) - counts[data_.best_label(counts)]);
  }

  double errors_if_raised(const Tree& tree, const Examples& examples) const {
    if (tree.is_leaf()) return errors_of(data_.count(examples));
    const std::vector<Examples> branches =
        partition(data_, examples, tree.split, fractional_cases_);
    double errors = 0;
    for (std::size_t i = 0; i < branches.size(); ++i)
      errors += errors_if_raised(tree.children[i], branches[i]);
    return errors;
  }

  const Dataset& data_;
  bool fractional_cases_;
  PessimisticErrors estimate_;
};

// C4.5's pruning: from the leaves up, a subtree gives way to a leaf, or to its own largest branch,
// if that has no more estimated errors.
void prune_pessimistically(Tree& tree, const Dataset& data, const Examples& examples,
                           bool fractional_cases, double confidence) {
  PessimisticPruner(data, fractional_cases, confidence).prune(tree, examples, tree.label);
}

// From the leaves up, undoes each last split whose branches do not differ significantly.
void prune_by_chi_square(Tree& tree, double significance) {
  std::vector<CountsView> table;
  for (Tree& child : tree.children) {
    prune_by_chi_square(child, significance);
    table.emplace_back(child.counts);
  }
  if (tree.is_leaf() || !std::ranges::all_of(tree.children, &Tree::is_leaf)) return;
  if (chi_square_log_p(table) > std::log(significance)) tree.make_leaf();
}

}  // namespace

Tree learn_tree(Counter& counter, const Examples& examples, const Induction& induction,
                const Parameters& parameters) {
  Tree tree = grow_tree(counter, examples, induction, parameters);
  if (parameters.pruning == Pruning::pessimistic) {
    // First the subtrees that do not even save a training error.
    prune_by_cost_complexity(tree, 0);
    prune_pessimistically(tree, counter.data(), examples, induction.fractional_cases,
                          parameters.confidence);
  } else if (parameters.pruning == Pruning::chi_square) {
    prune_by_chi_square(tree, parameters.significance);
  } else if (parameters.pruning == Pruning::cost_complexity) {
    prune_by_cost_complexity(tree, parameters.alpha ? *parameters.alpha
                                                    : cross_validate_alpha(tree, counter, examples,
                                                                           induction, parameters));
  }
  if (induction.fractional_cases) state_missing_branches(tree, counter.data(), examples);
  return tree;
}

}  // namespace riddle
