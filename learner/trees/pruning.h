// Growing a tree and cutting it back.
#pragma once

#include "learner/trees/tree.h"

namespace riddle {

/// Grows the tree, and prunes it as `parameters` say.
Tree learn_tree(Counter& counter, const Examples& examples, const Induction& induction,
                const Parameters& parameters);

/// C4.5's pruning: from the leaves up, a subtree gives way to a leaf, or to its own largest branch,
/// if that has no more estimated errors.
void prune_pessimistically(Tree& tree, const Dataset& data, const Examples& examples,
                           bool fractional_cases, double confidence);

/// From the leaves up, undoes each last split whose branches do not differ significantly.
void prune_by_chi_square(Tree& tree, double significance);

/// CART's pruning: the smallest subtree with the least errors + `alpha` * leaves.
void prune_by_cost_complexity(Tree& tree, double alpha);

/// The largest alpha whose 10-fold cross-validated errors are within one standard error of the
/// best.
double cross_validate_alpha(const Tree& tree, const Counter& counter, const Examples& examples,
                            const Induction& induction, const Parameters& parameters);

}  // namespace riddle
