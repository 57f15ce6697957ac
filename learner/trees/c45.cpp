#include "learner/trees/c45.h"

#include <algorithm>
#include <cmath>

#include "learner/trees/splits.h"

namespace riddle {
namespace {

struct Candidate {
  Grouping grouping;
  double ratio;
};

class Rater {
 public:
  Rater(const Counter& counter, const Parameters& parameters)
      : data_(counter.data()), total_(sum(counter.total())), min_leaf_(parameters.min_leaf) {}

  std::optional<Candidate> rate(const Histogram& histogram) {
    std::optional<Grouping> grouping = best_grouping(histogram);
    if (!grouping) return std::nullopt;
    // The entropy of the branch sizes, missing values counting as one more branch.
    sizes_.assign(1 + std::max<std::size_t>(2, grouping->branches.size()), 0);
    sizes_.back() = sum(histogram.missing);
    for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
      const std::size_t side = bin > grouping->last_left ? 1 : 0;
      sizes_[grouping->branches.empty() ? side : bin] += sum(histogram.bin(bin));
    }
    const double ratio = grouping->gain * total_ / weighted_impurity(Impurity::entropy, sizes_);
    return Candidate{std::move(*grouping), ratio};
  }

 private:
  std::optional<Grouping> best_grouping(const Histogram& histogram) {
    const Scale scale = data_.attributes()[histogram.attribute].scale;
    if (scale == Scale::nominal) return finder_.multiway(histogram, min_leaf_);
    if (scale != Scale::numeric) return finder_.ranges(histogram, min_leaf_);
    // A threshold may not shave a sliver off a large node.
    const double sliver = 0.1 * sum(histogram.known) / static_cast<double>(data_.label_count());
    auto grouping = finder_.ranges(histogram, std::max(min_leaf_, std::min(sliver, 25.0)));
    if (grouping) grouping->gain -= std::log2(static_cast<double>(grouping->tried)) / total_;
    return grouping && grouping->gain > 0 ? grouping : std::nullopt;
  }

  const Dataset& data_;
  double total_;
  double min_leaf_;
  SplitFinder finder_{Impurity::entropy};
  Counts sizes_;
};

}  // namespace

std::optional<Split> choose_by_gain_ratio(Counter& counter, const Parameters& parameters) {
  Rater rater(counter, parameters);
  std::vector<Candidate> candidates;
  double gains = 0;
  counter.for_each_histogram([&](const Histogram& histogram) {
    if (auto candidate = rater.rate(histogram)) {
      gains += candidate->grouping.gain;
      candidates.push_back(std::move(*candidate));
    }
  });
  if (candidates.empty()) return std::nullopt;

  const double average = gains / static_cast<double>(candidates.size());
  const double least_gain = std::max({average - 1e-3, parameters.min_gain, kTie});
  const Candidate* best = nullptr;
  for (const Candidate& candidate : candidates) {
    if (candidate.grouping.gain < least_gain) continue;
    if (best == nullptr || candidate.ratio > best->ratio + kTie) best = &candidate;
  }
  if (best == nullptr) return std::nullopt;
  Split split =
      split_of(counter.data(), counter.histogram(best->grouping.attribute), best->grouping, true);
  split.score = best->ratio;
  return split;
}

}  // namespace riddle
