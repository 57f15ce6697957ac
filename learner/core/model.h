// What the algorithms learn: rules over the attributes of a Dataset.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <vector>

#include "learner/core/dataset.h"
#include "rules/rule.h"

namespace riddle {

/// A condition on one attribute. A flag is set if it is above one half.
struct Test {
  enum class Relation : std::uint8_t { above, at_most, between, one_of };

  AttributeId attribute = 0;
  Relation relation = Relation::above;
  double threshold = 0.5;
  /// For `between`: above `threshold`, and at most this.
  double upper = 0;
  /// Sorted.
  std::vector<Code> categories;
  bool if_missing = false;

  bool passes(const Dataset& data, Row row) const {
    const Code code = data.code(attribute, row);
    if (code == kMissing) return if_missing;
    if (relation == Relation::one_of) return std::ranges::binary_search(categories, code);
    const double value =
        attribute < data.flag_count() ? code : data.attributes()[attribute].levels[code];
    if (relation == Relation::between) return value > threshold && value <= upper;
    return (value > threshold) == (relation == Relation::above);
  }
  auto operator<=>(const Test&) const = default;
};

inline bool passes_all(std::span<const Test> tests, const Dataset& data, Row row) {
  return std::ranges::all_of(tests, [&](const Test& test) { return test.passes(data, row); });
}

struct LearnedRule {
  std::vector<Test> tests;
  LabelId label = 0;
  /// Its vote.
  double weight = 1;

  bool covers(const Dataset& data, Row row) const { return passes_all(tests, data, row); }
};

/// Leaves at most one lower bound, one upper bound and one set of categories for each attribute.
void merge_tests(std::vector<Test>& tests);

/// Settles conflicts as a RuleSet does.
struct Model {
  Mode mode = Mode::first_match;
  /// `accuracy` if the weights are no more than the rules' accuracies.
  Weighting weighting = Weighting::weight;
  std::vector<LearnedRule> rules;
  LabelId default_label = 0;
  /// By label; may be empty.
  std::vector<double> bias;
  std::optional<std::size_t> normalize_to;

  LabelId predict(const Dataset& data, Row row) const;
  /// For each row, each label's total in a vote; nothing if no rule triggers.
  std::vector<std::optional<Counts>> votes_on(const Dataset& data, std::span<const Row> rows) const;
  /// Shifts the bias so that the least is zero, and makes the label that it favours the default.
  void settle_bias();
};

/// The label with the most votes; `otherwise` if there are none, or a tie.
LabelId winner_of(CountsView votes, LabelId otherwise);

}  // namespace riddle
