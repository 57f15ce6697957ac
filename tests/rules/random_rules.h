// Made-up rules and messages over a tiny vocabulary, and the plainest possible way to judge them.
#pragma once

#include <algorithm>
#include <map>

#include "base/strings.h"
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

inline Expression random_expression(Random& random, int depth) {
  using enum Expression::Kind;
  if (depth == 0 || random.chance(0.6)) {
    Condition test{.field = {random.pick(kStagedFields)},
                   .op = random.pick(std::array{Operator::has, Operator::has, Operator::is,
                                                Operator::exists, Operator::contains})};
    if (test.op != Operator::exists) test.typed = {random_text(random, 2)};
    return expression_of(test);
  }
  Expression group{.kind = random.pick(std::array{all, any, negation})};
  group.children.resize(group.kind == negation ? 1 : 2);
  for (Expression& child : group.children) child = random_expression(random, depth - 1);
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
    for (Expression& part : rule.when.children) part = random_expression(random, 2);
    rule.weight = static_cast<double>(1 + random.below(3));
    rule.shadow = random.chance(0.1);
  }
  return set;
}

inline bool naive_holds(const Condition& test, const std::string& value) {
  if (test.op == Operator::exists) return true;
  if (test.op == Operator::is) return value == test.typed[0];
  const std::string edge = test.op == Operator::has ? " " : "";
  return contains(edge + value + edge, edge + test.typed[0] + edge);
}

/// Fields that `message` leaves out are unknown.
inline Truth naive_truth(const Expression& expression, const PlainMessage& message) {
  if (expression.kind == Expression::Kind::condition) {
    const auto values = message.find(expression.condition.field.kind);
    if (values == message.end()) return Truth::unknown;
    const auto holds = [&](const std::string& value) {
      return naive_holds(expression.condition, value);
    };
    return std::ranges::any_of(values->second, holds) ? Truth::yes : Truth::no;
  }
  std::vector<Truth> parts;
  for (const Expression& child : expression.children) parts.push_back(naive_truth(child, message));
  if (expression.kind == Expression::Kind::negation) return !parts[0];
  return expression.kind == Expression::Kind::all ? std::ranges::min(parts)
                                                  : std::ranges::max(parts);
}

}  // namespace riddle
