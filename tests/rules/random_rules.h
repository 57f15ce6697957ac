// Made-up rules and messages over a tiny vocabulary, and the plainest possible way to judge them.
#pragma once

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "rules/points.h"
#include "rules/rule.h"
#include "rules/truth.h"
#include "tests/support.h"

namespace riddle {

/// One text field for each stage.
const std::vector<FieldKind> kStagedFields{FieldKind::client_name, FieldKind::helo,
                                           FieldKind::auth_user,   FieldKind::rcpt,
                                           FieldKind::subject,     FieldKind::body};

using PlainMessage = std::map<FieldKind, Strings>;

inline std::string random_text(Random& random, std::size_t most_words) {
  Strings words(1 + random.below(most_words));
  for (std::string& word : words) word = random.pick(Strings{"a", "b", "ab", "c"});
  return join(words, " ");
}

inline PlainMessage random_message(Random& random) {
  PlainMessage message;
  for (const FieldKind kind : kStagedFields) {
    message[kind].resize(random.below(info(kind).single ? 2 : 3));
    for (std::string& value : message[kind]) value = random_text(random, 3);
  }
  return message;
}

/// It may refer to the `others`.
inline Expression random_expression(Random& random, int depth, std::span<const Rule> others) {
  using enum Expression::Kind;
  if (!others.empty() && random.chance(0.1)) {
    return {.kind = reference, .rule = others[random.below(others.size())].id};
  }
  if (depth == 0 || random.chance(0.6)) {
    Condition test{.field = {random.pick(kStagedFields)},
                   .op = random.pick(std::array{Operator::has, Operator::has, Operator::is,
                                                Operator::exists, Operator::contains})};
    if (test.op != Operator::exists) test.typed = {random_text(random, 2)};
    if (can_count(test.op, info(test.field.kind)) && random.chance(0.2)) {
      test.typed = {random_text(random, 1)};
      test.at_least = 2;
    }
    return expression_of(test);
  }
  Expression group{.kind = random.pick(std::array{all, any, at_least, negation})};
  group.children.resize(group.kind == negation ? 1 : 2);
  if (group.kind == at_least) {
    group.children.resize(3 + random.below(2));
    group.needed = 1 + random.below(3);
  }
  for (Expression& child : group.children) child = random_expression(random, depth - 1, others);
  return group;
}

inline RuleSet random_rules(Random& random, Mode mode) {
  const Strings labels{"ham", "spam", "news"};
  RuleSet set{.mode = mode, .default_label = random.chance(0.3) ? random.pick(labels) : ""};
  if (mode == Mode::vote && random.chance(0.5)) set.bias["ham"] = 1;
  for (std::size_t left = random.below(5); left > 0; --left) {
    Rule& rule = set.rules.emplace_back(
        Rule{.id = "r" + std::to_string(left), .label = random.pick(labels)});
    rule.when.children.resize(1 + random.below(2));
    for (Expression& part : rule.when.children)
      part = random_expression(random, 2, std::span(set.rules).first(set.rules.size() - 1));
    rule.weight = static_cast<double>(1 + random.below(3));
    rule.shadow = random.chance(0.1);
  }
  return set;
}

inline std::size_t naive_count(const Condition& test, const std::string& value) {
  if (test.op == Operator::exists) return 1;
  if (test.op == Operator::is) return value == test.typed[0] ? 1 : 0;
  const std::string edge = test.op == Operator::has ? " " : "";
  const std::string text = edge + value + edge;
  const std::string wanted = edge + test.typed[0] + edge;
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(wanted, at)) != std::string::npos; ++at) ++count;
  return count;
}

/// Fields that `message` leaves out are unknown. References are to the rules of `set`.
inline Truth naive_truth(const Expression& expression, const PlainMessage& message,
                         const RuleSet& set) {
  using Kind = Expression::Kind;
  if (expression.kind == Kind::condition) {
    const auto values = message.find(expression.condition.field.kind);
    if (values == message.end()) return Truth::unknown;
    std::size_t count = 0;
    for (const std::string& value : values->second)
      count += naive_count(expression.condition, value);
    return count >= expression.condition.at_least ? Truth::yes : Truth::no;
  }
  if (expression.kind == Kind::reference) {
    return naive_truth(std::ranges::find(set.rules, expression.rule, &Rule::id)->when, message,
                       set);
  }
  std::vector<Truth> parts;
  for (const Expression& child : expression.children)
    parts.push_back(naive_truth(child, message, set));
  if (expression.kind == Kind::negation) return !parts[0];
  std::ranges::sort(parts, std::greater());
  if (expression.kind == Kind::at_least) return parts[expression.needed - 1];
  return expression.kind == Kind::all ? parts.back() : parts.front();
}

/// Turns about half of the rules into point rules.
inline void give_random_points(RuleSet& set, Random& random) {
  for (Rule& rule : set.rules) {
    if (random.chance(0.5)) continue;
    rule = {.id = rule.id,
            .when = rule.when,
            .points = random.pick(std::array{-6.0, -1.5, 0.0, 1.0, 5.0, 8.0}),
            .shadow = rule.shadow};
  }
}

inline Thresholds random_thresholds(Random& random) {
  Thresholds thresholds{.spam = static_cast<double>(4 + random.below(3))};
  if (random.chance(0.5)) thresholds.quarantine = 7;
  if (random.chance(0.5)) thresholds.reject = 8;
  return thresholds;
}

}  // namespace riddle
