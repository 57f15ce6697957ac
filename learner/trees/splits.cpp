#include "learner/trees/splits.h"

#include <algorithm>

namespace riddle {
namespace {

constexpr std::size_t kMaxExhaustive = 12;

double weight_of(const Histogram& histogram) {
  return sum(histogram.known) + sum(histogram.missing);
}

// The subsets worth trying, each as the branch of every bin. With two labels the best is a
// beginning of the categories sorted by one label's share (Breiman); with many labels and many
// categories, that is tried for each label.
std::vector<std::vector<std::size_t>> subsets_to_try(const Histogram& histogram) {
  const std::size_t bins = histogram.size();
  const std::size_t labels = histogram.known.size();
  std::vector<std::vector<std::size_t>> subsets;
  if (labels > 2 && bins <= kMaxExhaustive) {
    for (std::size_t mask = 1; mask < std::size_t{1} << (bins - 1); ++mask) {
      std::vector<std::size_t>& branches = subsets.emplace_back(bins);
      for (std::size_t bin = 1; bin < bins; ++bin) branches[bin] = (mask >> (bin - 1)) & 1;
    }
    return subsets;
  }
  std::vector<std::size_t> order(bins);
  for (std::size_t label = 0; label < (labels == 2 ? 1 : labels); ++label) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t bin) {
      return histogram.bin(bin)[label] / sum(histogram.bin(bin));
    });
    std::vector<std::size_t> branches(bins, 1);
    for (std::size_t i = 0; i + 1 < bins; ++i) {
      branches[order[i]] = 0;
      subsets.push_back(branches);
    }
  }
  return subsets;
}

std::vector<Test> category_tests(std::size_t categories, const Histogram& histogram,
                                 const Grouping& grouping, std::size_t heaviest,
                                 bool branch_for_each) {
  const Test blank{.attribute = histogram.attribute, .relation = Test::Relation::one_of};
  std::vector<Test> tests(std::ranges::max(grouping.branches) + 1, blank);
  std::size_t bin = 0;
  for (Code code = 0; code < categories; ++code) {
    if (bin < histogram.size() && histogram.codes[bin] == code) {
      tests[grouping.branches[bin++]].categories.push_back(code);
    } else {
      (branch_for_each ? tests.emplace_back(blank) : tests[heaviest]).categories.push_back(code);
    }
  }
  return tests;
}

}  // namespace

double SplitFinder::gain_of_left(const Histogram& histogram, double min_leaf) {
  right_.resize(left_.size());
  for (std::size_t i = 0; i < left_.size(); ++i) right_[i] = histogram.known[i] - left_[i];
  if (std::min(sum(left_), sum(right_)) < min_leaf - kTie) return -1;
  const double fall = weighted_impurity(impurity_, histogram.known) -
                      weighted_impurity(impurity_, left_) - weighted_impurity(impurity_, right_);
  return std::max(0.0, fall / weight_of(histogram));
}

std::optional<Grouping> SplitFinder::ranges(const Histogram& histogram, double min_leaf) {
  Grouping best{.attribute = histogram.attribute, .gain = -1, .tried = 0};
  left_.assign(histogram.known.size(), 0);
  for (std::size_t bin = 0; bin + 1 < histogram.size(); ++bin) {
    add_to(left_, histogram.bin(bin));
    const double gain = gain_of_left(histogram, min_leaf);
    if (gain >= 0) ++best.tried;
    if (gain <= best.gain + kTie) continue;
    best.gain = gain;
    best.last_left = bin;
  }
  return best.tried == 0 ? std::nullopt : std::optional(std::move(best));
}

std::optional<Grouping> SplitFinder::multiway(const Histogram& histogram, double min_leaf) const {
  Grouping grouping{.attribute = histogram.attribute};
  double fall = weighted_impurity(impurity_, histogram.known);
  std::size_t large_enough = 0;
  for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
    grouping.branches.push_back(bin);
    fall -= weighted_impurity(impurity_, histogram.bin(bin));
    if (sum(histogram.bin(bin)) >= min_leaf - kTie) ++large_enough;
  }
  grouping.gain = std::max(0.0, fall / weight_of(histogram));
  return large_enough < 2 ? std::nullopt : std::optional(std::move(grouping));
}

std::optional<Grouping> SplitFinder::subsets(const Histogram& histogram, double min_leaf) {
  std::optional<Grouping> best;
  for (std::vector<std::size_t>& branches : subsets_to_try(histogram)) {
    left_.assign(histogram.known.size(), 0);
    for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
      if (branches[bin] == 0) add_to(left_, histogram.bin(bin));
    }
    const double gain = gain_of_left(histogram, min_leaf);
    if (gain > (best ? best->gain : -1) + kTie) {
      best = {.attribute = histogram.attribute, .gain = gain, .branches = std::move(branches)};
    }
  }
  return best;
}

Split split_of(const Dataset& data, const Histogram& histogram, const Grouping& grouping,
               bool branch_for_each) {
  using enum Test::Relation;
  const bool by_range = grouping.branches.empty();
  Counts weights(histogram.size());
  for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
    const std::size_t side = bin > grouping.last_left ? 1 : 0;
    weights[by_range ? side : grouping.branches[bin]] += sum(histogram.bin(bin));
  }
  const std::size_t heaviest = std::ranges::max_element(weights) - weights.begin();

  Split split{.score = grouping.gain};
  if (by_range) {
    const double threshold = threshold_after(data, histogram, grouping.last_left);
    split.tests = {{histogram.attribute, at_most, threshold},
                   {histogram.attribute, above, threshold}};
  } else {
    split.tests = category_tests(data.attributes()[histogram.attribute].levels.size(), histogram,
                                 grouping, heaviest, branch_for_each);
  }
  split.tests[heaviest].if_missing = true;
  return split;
}

std::optional<Split> choose_by_impurity(Counter& counter, const Parameters& parameters) {
  const Dataset& data = counter.data();
  const bool multiway = parameters.splits == NominalSplits::multiway;
  SplitFinder finder(parameters.impurity);
  const auto best_of = [&](const Histogram& histogram) {
    if (data.attributes()[histogram.attribute].scale != Scale::nominal) {
      return finder.ranges(histogram, parameters.min_leaf);
    }
    return multiway ? finder.multiway(histogram, parameters.min_leaf)
                    : finder.subsets(histogram, parameters.min_leaf);
  };
  std::optional<Grouping> best;
  counter.for_each_histogram([&](const Histogram& histogram) {
    std::optional<Grouping> found = best_of(histogram);
    if (found && (!best || found->gain > best->gain + kTie)) best = std::move(found);
  });
  if (!best || best->gain < parameters.min_gain) return std::nullopt;
  return split_of(data, counter.histogram(best->attribute), *best, multiway);
}

std::optional<Split> choose_by_information_gain(Counter& counter, const Parameters& parameters) {
  Parameters by_entropy = parameters;
  by_entropy.impurity = Impurity::entropy;
  by_entropy.min_gain = std::max(parameters.min_gain, kTie);
  return choose_by_impurity(counter, by_entropy);
}

}  // namespace riddle
