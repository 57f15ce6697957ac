// Decision trees, and the one loop that grows them: Hunt's algorithm.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "learner/core/counter.h"
#include "learner/core/model.h"
#include "learner/core/parameters.h"

namespace riddle {

struct Split {
  /// A test for each branch. Every record passes exactly one; so does a missing value.
  std::vector<Test> tests;
  /// What it was chosen by: a gain, a gain ratio, or the logarithm of an adjusted p-value.
  double score = 0;
};

struct Tree {
  Counts counts;
  LabelId label = 0;
  Split split;
  std::vector<Tree> children;

  bool is_leaf() const { return children.empty(); }
  void make_leaf() { *this = {std::move(counts), label}; }
  double errors_as_leaf() const { return sum(counts) - counts[label]; }
  std::size_t leaves() const;
  std::size_t branch_of(const Dataset& data, Row row) const;
  LabelId predict(const Dataset& data, Row row) const;
};

/// What makes one tree algorithm differ from another while the tree grows.
struct Induction {
  /// Picks the split of the examples that the counter has counted, or none.
  std::optional<Split> (*choose)(Counter& counter, const Parameters& parameters);
  /// Whether a record with a missing value goes down every branch, in part.
  bool fractional_cases = false;
};

/// A node that is pure or cannot be split takes its own majority; an empty one takes its parent's.
Tree grow_tree(Counter& counter, Examples examples, const Induction& induction,
               const Parameters& parameters);

std::vector<Examples> partition(const Dataset& data, const Examples& examples, const Split& split,
                                bool fractional_cases);

/// A rule cannot send a record down several branches. So at each node this states the one branch
/// for missing values that gets most of those among `examples` right.
void state_missing_branches(Tree& tree, const Dataset& data, const Examples& examples);

}  // namespace riddle
