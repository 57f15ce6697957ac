// Rules as plain values, as in the file.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <map>
#include <memory>
#include <optional>
#include <span>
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
/// Whether a condition can ask how often its operands occur. A name comes in several spellings, and
/// an envelope field more than once, so those cannot be counted.
bool can_count(Operator op, const FieldInfo& field);

/// The largest count after `at_least`.
constexpr std::size_t kMaxAtLeast = 1'000'000;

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
  /// How often the operands must occur, all together and in all values.
  std::size_t at_least = 1;
  Location where;

  bool is_counted() const { return at_least > 1; }
  const std::vector<std::string>& operands() const { return list ? list->entries : typed; }
  /// Equal for conditions that mean the same to the letter, wherever they stand.
  std::string key() const;
  bool operator==(const Condition& other) const;
};

struct Expression {
  enum class Kind : std::uint8_t { condition, all, any, at_least, negation, reference };

  Kind kind = Kind::all;
  Condition condition;
  std::vector<Expression> children;
  /// For `at_least`: how many of the children must hold.
  std::size_t needed = 0;
  /// For a reference: the id of the rule that must trigger, and where it is named.
  std::string rule;
  Location where;

  bool operator==(const Expression& other) const;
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

struct Expiry {
  /// The last day on which a rule is on, as in `2027-01-31`.
  std::string day;
  std::time_t end_of_day = 0;

  bool operator==(const Expiry&) const = default;
};

struct Rule {
  std::string id;
  std::string description;
  /// Always of the kind `all`.
  Expression when;
  /// A rule has a label or points. One with points never decides.
  std::string label;
  std::optional<double> points;
  ActionSetting action;
  bool shadow = false;
  std::optional<Expiry> expires;
  std::optional<double> weight;
  std::optional<double> accuracy;
  std::optional<double> coverage;
  /// How many messages the figures above rest on, and how many of them had the rule's label.
  std::optional<std::size_t> covered;
  std::optional<std::size_t> correct;
  std::vector<RuleExample> examples;
  Location where;

  bool has_expired(std::time_t now) const { return expires && now >= expires->end_of_day; }
  bool can_decide() const { return !shadow && !points; }
  bool operator==(const Rule& other) const;
};

enum class Mode : std::uint8_t { first_match, vote };
constexpr auto kModeNames = std::to_array<std::string_view>({"first-match", "vote"});

enum class Weighting : std::uint8_t { weight, accuracy, equal };
constexpr auto kWeightingNames = std::to_array<std::string_view>({"weight", "accuracy", "equal"});

constexpr std::size_t kMaxNormalizeTo = 10'000;

struct RuleSet {
  std::string path;
  /// Whether a learner wrote the file, or will write it.
  bool is_learned = false;
  Mode mode = Mode::first_match;
  /// Empty if undecided mail goes on to the next file.
  std::string default_label;
  Weighting weighting = Weighting::weight;
  std::map<std::string, double> bias;
  /// If set, weights count as written in a message that triggers this many rules.
  std::optional<std::size_t> normalize_to;
  std::vector<Rule> rules;

  /// Whether it is a list that the admin wrote.
  bool is_own_list() const { return mode == Mode::first_match && !is_learned; }
  /// What `rule` adds to its label in a vote, before that is normalised.
  double vote_of(const Rule& rule) const {
    if (weighting == Weighting::equal) return 1;
    if (weighting == Weighting::weight && rule.weight) return *rule.weight;
    return rule.accuracy.value_or(1);
  }
  bool operator==(const RuleSet&) const = default;
};

/// The one that `rule` is part of.
const RuleSet& set_of(const Rule& rule, std::span<const RuleSet> sets);

/// What the journal calls it.
inline std::string_view role_of(const Rule& rule, const RuleSet& set) {
  if (rule.shadow) return "shadow";
  if (rule.points) return "points";
  return set.mode == Mode::vote ? "votes" : "decides";
}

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
