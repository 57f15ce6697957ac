// Rules as plain values, as in the file.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/yaml/diagnostics.h"
#include "mail/field.h"
#include "rules/action.h"

namespace riddle {

enum class Operator : std::uint8_t {
  has,
  contains,
  is,
  in,
  under,
  matches,
  matches_verbatim,
  exists,
  gt,
  ge,
  lt,
  le
};
constexpr auto kOperatorNames =
    std::to_array<std::string_view>({"has", "contains", "is", "in", "under", "matches",
                                     "matches_verbatim", "exists", "gt", "ge", "lt", "le"});

constexpr std::string_view to_string(Operator op) {
  return kOperatorNames[static_cast<std::size_t>(op)];
}
constexpr bool compares_numbers(Operator op) { return op >= Operator::gt; }
constexpr bool compares_whole_values(Operator op) {
  return op == Operator::is || op == Operator::in;
}
constexpr bool takes_regex(Operator op) {
  return op == Operator::matches || op == Operator::matches_verbatim;
}
bool applies_to(Operator op, FieldType type);

/// A file with one operand to a line.
struct ListFile {
  /// As the rule spells it.
  std::string name;
  std::string path;
  std::vector<std::string> entries;
  std::vector<std::uint32_t> lines;
};

struct Condition {
  Field field;
  Operator op = Operator::has;
  /// As typed. One that holds is enough.
  std::vector<std::string> typed;
  std::shared_ptr<const ListFile> list;
  /// For gt, ge, lt and le.
  double bound = 0;
  Location where;

  const std::vector<std::string>& operands() const { return list ? list->entries : typed; }
  /// Equal for conditions that mean the same to the letter, wherever they stand.
  std::string key() const;
  bool operator==(const Condition& other) const;
};

struct Expression {
  enum class Kind : std::uint8_t { condition, all, any, negation };

  Kind kind = Kind::all;
  Condition condition;
  std::vector<Expression> children;

  bool operator==(const Expression&) const = default;
};

Expression expression_of(Condition condition);
Expression negation_of(Expression expression);
/// The conditions in `expression`, in the order of the file.
std::vector<const Condition*> conditions_in(const Expression& expression);

/// A message that a rule must, or must not, match.
struct RuleExample {
  bool matches = true;
  std::vector<std::pair<Field, std::string>> values;
  Location where;

  bool operator==(const RuleExample& other) const {
    return matches == other.matches && values == other.values;
  }
};

struct Rule {
  std::string id;
  std::string description;
  /// Always of the kind `all`.
  Expression when;
  std::string label;
  ActionSetting action;
  bool shadow = false;
  std::optional<double> weight;
  std::optional<double> accuracy;
  std::optional<double> coverage;
  /// How many messages the figures above rest on, and how many of them had the rule's label.
  std::optional<std::size_t> covered;
  std::optional<std::size_t> correct;
  std::vector<RuleExample> examples;
  Location where;

  bool operator==(const Rule& other) const;
};

enum class Mode : std::uint8_t { first_match, vote };
constexpr auto kModeNames = std::to_array<std::string_view>({"first-match", "vote"});

enum class Weighting : std::uint8_t { weight, accuracy, equal };
constexpr auto kWeightingNames = std::to_array<std::string_view>({"weight", "accuracy", "equal"});

constexpr std::size_t kMaxNormalizeTo = 10'000;

struct RuleSet {
  std::string path;
  Mode mode = Mode::first_match;
  /// Empty if undecided mail goes on to the next file.
  std::string default_label;
  Weighting weighting = Weighting::weight;
  std::map<std::string, double> bias;
  /// If set, weights count as written in a message that triggers this many rules.
  std::optional<std::size_t> normalize_to;
  std::vector<Rule> rules;

  /// What `rule` adds to its label in a vote, before that is normalised.
  double vote_of(const Rule& rule) const {
    if (weighting == Weighting::equal) return 1;
    if (weighting == Weighting::weight && rule.weight) return *rule.weight;
    return rule.accuracy.value_or(1);
  }
  bool operator==(const RuleSet&) const = default;
};

constexpr double kMaxScaleOfVotes = 1.5;

/// What each weight is multiplied by when `voters` rules vote. Length normalisation, as in text
/// retrieval: four times as many rules of one weight give twice the total. It is capped, or one
/// weak rule would decide a message that triggers little else, such as one in another language.
inline double scale_of_votes(std::optional<std::size_t> normalize_to, std::size_t voters) {
  if (!normalize_to || voters == 0) return 1;
  const double ratio = static_cast<double>(*normalize_to) / static_cast<double>(voters);
  return std::min(std::sqrt(ratio), kMaxScaleOfVotes);
}

/// The label of mail that no file decides.
constexpr std::string_view kHam = "ham";
constexpr std::string_view kSpam = "spam";

}  // namespace riddle
