// Everything that steers an algorithm, and the names by which users set it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "learner/core/model.h"
#include "learner/core/statistics.h"
#include "rules/rule.h"

namespace riddle {

enum class Search : std::uint8_t { general_to_specific, specific_to_general };
enum class Heuristic : std::uint8_t { accuracy, laplace, m_estimate, foil_gain };
enum class NominalSplits : std::uint8_t { multiway, subsets };
enum class Pruning : std::uint8_t { none, cost_complexity, pessimistic, chi_square };

constexpr std::size_t kMaxFixedRules = 2;

struct Parameters {
  std::uint64_t seed = 1;
  unsigned threads = 1;
  Mode mode = Mode::first_match;
  /// How many of the most telling words and values are offered.
  std::size_t features = 1000;
  /// The share of unseen ham that may be called spam.
  std::optional<double> max_false_positives;
  /// False while that is the algorithm's default.
  bool budget_is_stated = false;
  std::size_t max_rules = 3000;
  /// May give up to `kMaxFixedRules` more for a vote, with weights that the others are then fitted
  /// around.
  std::function<std::vector<LearnedRule>(const Model&)> fixed_rules;

  Search search = Search::general_to_specific;
  Heuristic heuristic = Heuristic::m_estimate;
  std::size_t beam = 5;
  double min_coverage = 2;
  /// The label to learn rules for first.
  std::optional<LabelId> target;
  /// The p-value below which a condition or a split is no accident.
  double significance = 0.05;

  Impurity impurity = Impurity::gini;
  NominalSplits splits = NominalSplits::multiway;
  std::size_t max_depth = 200;
  double min_leaf = 1;
  double min_gain = 0;
  Pruning pruning = Pruning::none;
  /// The errors that a leaf must save; cross-validated if unset.
  std::optional<double> alpha;
  double confidence = 0.25;
  /// A rule for each leaf, in place of the shorter list.
  bool exact = false;

  std::size_t trials = 1;
  bool winnow = false;
};

/// Without both, there is no false-positive budget.
bool has_ham_and_spam(std::span<const std::string> labels);

struct ParameterInfo {
  /// The flag without its dashes.
  std::string_view name;
  /// What the value is called in help; empty for a switch.
  std::string_view value;
  std::string_view help;
  /// Throws Error, with what the value should have been.
  void (*set)(Parameters& parameters, std::string_view text, std::span<const std::string> labels);
};

std::span<const ParameterInfo> parameter_table();

}  // namespace riddle
