#include "learner/core/statistics.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

#include "learner/core/counter.h"

namespace riddle {
namespace {

namespace policies = boost::math::policies;
using InDouble = policies::policy<policies::promote_double<false>>;

// How many standard deviations above the mean leave `tail` of a normal distribution.
double deviations_for(double tail) {
  return std::numbers::sqrt2 * boost::math::erfc_inv(2 * tail, InDouble());
}

// Whole counts are the rule, and a table is several times as fast as the logarithm.
double times_its_log(double x) {
  static const auto kTimesLog = [] {
    std::vector<double> table(1 << 14);
    for (std::size_t i = 1; i < table.size(); ++i) {
      table[i] = static_cast<double>(i) * std::log2(static_cast<double>(i));
    }
    return table;
  }();
  if (x <= 0) return 0;
  const auto whole = static_cast<std::size_t>(x);
  return static_cast<double>(whole) == x && whole < kTimesLog.size() ? kTimesLog[whole]
                                                                     : x * std::log2(x);
}

}  // namespace

double weighted_impurity(Impurity impurity, CountsView counts) {
  const double total = sum(counts);
  if (total <= 0) return 0;
  if (impurity == Impurity::error) return total - std::ranges::max(counts);
  double result = impurity == Impurity::gini ? total : times_its_log(total);
  for (const double count : counts) {
    result -= impurity == Impurity::gini ? count * count / total : times_its_log(count);
  }
  return result;
}

PessimisticErrors::PessimisticErrors(double confidence)
    : confidence_(confidence), deviations_(deviations_for(confidence)) {}

double PessimisticErrors::operator()(double total, double errors) const {
  if (total <= 0) return 0;
  if (errors < 1) {
    // Exact for no errors; the normal approximation is poor below one.
    const double for_none = total * (1 - std::pow(confidence_, 1 / total));
    return errors <= 0 ? for_none : for_none + errors * ((*this)(total, 1) - for_none);
  }
  if (errors + 0.5 >= total) return total;
  const double rate = (errors + 0.5) / total;
  const double spread = deviations_ * deviations_ / total;
  const double margin = std::sqrt(spread * (rate * (1 - rate) + spread / 4));
  return total * (rate + spread / 2 + margin) / (1 + spread);
}

double chi_square_log_p(std::span<const CountsView> table) {
  Counts by_label(table.front().size());
  for (const CountsView row : table) add_to(by_label, row);
  const double total = sum(by_label);
  double statistic = 0;
  double rows = 0;
  for (const CountsView row : table) {
    const double share = sum(row) / total;
    rows += share > 0 ? 1 : 0;
    for (std::size_t label = 0; label < row.size(); ++label) {
      const double expected = share * by_label[label];
      if (expected > 0) statistic += (row[label] - expected) * (row[label] - expected) / expected;
    }
  }
  const auto labels = std::ranges::count_if(by_label, [](double count) { return count > 0; });
  const double half_freedom = (rows - 1) * static_cast<double>(labels - 1) / 2;
  if (half_freedom <= 0) return 0;
  const double x = statistic / 2;
  const double p = boost::math::gamma_q(half_freedom, x, InDouble());
  if (p > 1e-300) return std::log(p);
  // Too small for a double; the leading term of the tail still ranks such splits.
  return (half_freedom - 1) * std::log(x) - x - boost::math::lgamma(half_freedom, InDouble());
}

double chi_square_critical(double p) { return std::pow(deviations_for(p / 2), 2); }

double log_choose(double n, double k) {
  const auto log_factorial = [](double x) { return boost::math::lgamma(x + 1, InDouble()); };
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

double log_partitions(std::size_t n, std::size_t k) {
  std::vector<long double> ways(k + 1);
  ways[0] = 1;
  for (std::size_t things = 1; things <= n; ++things) {
    for (std::size_t groups = k; groups > 0; --groups) {
      ways[groups] = static_cast<long double>(groups) * ways[groups] + ways[groups - 1];
    }
    ways[0] = 0;
  }
  return static_cast<double>(std::log(ways[k]));
}

Interval confidence_interval(std::size_t hits, std::size_t trials) {
  const auto yes = static_cast<double>(hits);
  const auto no = static_cast<double>(trials - hits);
  return {hits == 0 ? 0 : boost::math::ibeta_inv(yes, no + 1, 0.025, InDouble()),
          hits == trials ? 1 : boost::math::ibeta_inv(yes + 1, no, 0.975, InDouble())};
}

}  // namespace riddle
