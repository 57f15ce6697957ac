// The best split of one attribute by impurity, and the algorithms that need no more than that.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "learner/trees/tree.h"

namespace riddle {

/// A way to send the bins of a histogram down branches.
struct Grouping {
  AttributeId attribute = 0;
  /// The fall in impurity among the known values, times their share.
  double gain = 0;
  /// For two ranges: the bins up to and including this one go left.
  std::size_t last_left = 0;
  /// For anything else: the branch of each bin.
  std::vector<std::size_t> branches;
  /// How many groupings were compared.
  std::size_t tried = 1;
};

/// Holds its work space. Each search gives nothing if two branches cannot get `min_leaf` each.
class SplitFinder {
 public:
  explicit SplitFinder(Impurity impurity) : impurity_(impurity) {}

  /// Two contiguous ranges: for flags, and ordinal and numeric attributes.
  std::optional<Grouping> ranges(const Histogram& histogram, double min_leaf);
  std::optional<Grouping> multiway(const Histogram& histogram, double min_leaf) const;
  /// Two subsets. Exact for two labels or up to 12 categories.
  std::optional<Grouping> subsets(const Histogram& histogram, double min_leaf);

 private:
  /// For the split into `left_` and the rest; negative if a side is too small.
  double gain_of_left(const Histogram& histogram, double min_leaf);

  Impurity impurity_;
  Counts left_;
  Counts right_;
};

/// The tests of a grouping. Missing values take the heaviest branch, and so do categories that no
/// example has, unless `branch_for_each` gives each of those a branch of its own.
Split split_of(const Dataset& data, const Histogram& histogram, const Grouping& grouping,
               bool branch_for_each);

/// The split with the greatest fall in `parameters.impurity`, even if that is none: Hunt and CART.
std::optional<Split> choose_by_impurity(Counter& counter, const Parameters& parameters);

/// As above, but only a split that gains information: ID3.
std::optional<Split> choose_by_information_gain(Counter& counter, const Parameters& parameters);

/// Scores closer than this are a tie, which the earlier attribute wins.
constexpr double kTie = 1e-10;

}  // namespace riddle
