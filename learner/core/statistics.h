// The functions of counts that the algorithms and the evaluation share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "learner/core/dataset.h"

namespace riddle {

enum class Impurity : std::uint8_t { gini, entropy, error };
constexpr auto kImpurityNames = std::to_array<std::string_view>({"gini", "entropy", "error"});

/// The impurity times the total weight, which adds up over the branches of a split. Entropy is in
/// bits.
double weighted_impurity(Impurity impurity, CountsView counts);

/// C4.5's estimate of the errors on unseen records: the upper end of a confidence interval.
class PessimisticErrors {
 public:
  /// A smaller `confidence` gives a gloomier estimate.
  explicit PessimisticErrors(double confidence);
  double operator()(double total, double errors) const;

 private:
  double confidence_;
  double deviations_;
};

/// The logarithm of the p-value of Pearson's test that the rows of a table share one distribution.
double chi_square_log_p(std::span<const CountsView> table);

/// The value that a chi-square statistic of one degree of freedom exceeds with probability `p`.
double chi_square_critical(double p);

/// The logarithm of C(n, k), also for fractions.
double log_choose(double n, double k);

/// The logarithm of Stirling's S(n, k): the ways to put n things into k groups.
double log_partitions(std::size_t n, std::size_t k);

struct Interval {
  double low;
  double high;
};

/// The exact (Clopper-Pearson) 95% interval for a share.
Interval confidence_interval(std::size_t hits, std::size_t trials);

}  // namespace riddle
