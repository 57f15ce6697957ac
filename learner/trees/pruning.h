// Growing a tree and cutting it back.
#pragma once

#include "learner/trees/tree.h"

namespace riddle {

/// Grows the tree, and prunes it as `parameters` say.
Tree learn_tree(Counter& counter, const Examples& examples, const Induction& induction,
                const Parameters& parameters);

/// CART's pruning: the smallest subtree with the least errors + `alpha` * leaves.
void prune_by_cost_complexity(Tree& tree, double alpha);

/// The largest alpha whose 10-fold cross-validated errors are within one standard error of the
/// best.
double cross_validate_alpha(const Tree& tree, const Counter& counter, const Examples& examples,
                            const Induction& induction, const Parameters& parameters);

}  // namespace riddle
