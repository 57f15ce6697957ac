// A decision list as a tree that asks one condition at a time.
#pragma once

#include <cstddef>
#include <vector>

#include "rules/match/matcher.h"

namespace riddle {

constexpr std::size_t kMaxTreeNodes = 20'000;

/// Equal subtrees are stored once; written out, a list's tree can be exponentially large.
struct DecisionTree {
  struct Node {
    /// Null in a leaf.
    const Condition* condition = nullptr;
    std::size_t if_true = 0;
    std::size_t if_false = 0;
    /// The rule that decides in a leaf; null for the default rule.
    const Rule* rule = nullptr;
  };

  std::vector<Node> nodes;
  std::size_t root = 0;
};

/// The tree of the matcher's first file, which must be a list. It points into the matcher. The
/// list of a tree's leaves gives that tree back, with each split of many ways as a chain.
/// Throws Error past kMaxTreeNodes.
DecisionTree tree_of_list(const Matcher& matcher);

}  // namespace riddle
