#include "rules/rule.h"

#include <fmt/core.h>

#include <functional>
#include <tuple>

namespace riddle {
namespace {

void collect(const Expression& expression, std::vector<const Condition*>& found) {
  if (expression.kind == Expression::Kind::condition) found.push_back(&expression.condition);
  for (const Expression& child : expression.children) collect(child, found);
}

}  // namespace

bool applies_to(Operator op, FieldType type) {
  if (compares_numbers(op)) return type == FieldType::number;
  if (op == Operator::exists || compares_whole_values(op)) return true;
  if (op == Operator::under) return type == FieldType::domain || type == FieldType::address;
  if (type == FieldType::raw) return op != Operator::has && op != Operator::matches_verbatim;
  return type != FieldType::number && type != FieldType::ip;
}

bool can_count(Operator op, const FieldInfo& field) {
  const bool searches = op == Operator::has || op == Operator::contains || takes_regex(op);
  const bool is_text = field.type == FieldType::text || keeps_bytes(field.type);
  return searches && is_text && !field.in_envelope();
}

std::string Condition::key() const {
  std::string key = to_string(field);
  key.append(" ").append(to_string(op == Operator::in ? Operator::is : op));
  if (compares_numbers(op)) key += fmt::format(" {}", bound);
  if (is_counted()) key += fmt::format(" at_least {}", at_least);
  if (list) key.append(" file ").append(list->path);
  for (const std::string& operand : typed) key += fmt::format(" {}:{}", operand.size(), operand);
  return key;
}

bool Condition::operator==(const Condition& other) const {
  return field == other.field && op == other.op && bound == other.bound &&
         at_least == other.at_least && operands() == other.operands() && !list == !other.list;
}

bool Expression::operator==(const Expression& other) const {
  return kind == other.kind && condition == other.condition && children == other.children &&
         needed == other.needed && rule == other.rule;
}

Expression expression_of(Condition condition) {
  return {.kind = Expression::Kind::condition, .condition = std::move(condition)};
}

Expression negation_of(Expression expression) {
  Expression negation{.kind = Expression::Kind::negation};
  negation.children.push_back(std::move(expression));
  return negation;
}

std::vector<const Condition*> conditions_in(const Expression& expression) {
  std::vector<const Condition*> found;
  collect(expression, found);
  return found;
}

const RuleSet& set_of(const Rule& rule, std::span<const RuleSet> sets) {
  return *std::ranges::find_if(sets, [&](const RuleSet& set) {
    const Rule* first = set.rules.data();
    return !std::less()(&rule, first) && std::less()(&rule, first + set.rules.size());
  });
}

bool Rule::operator==(const Rule& other) const {
  const auto content = [](const Rule& rule) {
    return std::tie(rule.id, rule.description, rule.when, rule.label, rule.points, rule.action,
                    rule.shadow, rule.expires, rule.weight, rule.accuracy, rule.coverage,
                    rule.covered, rule.correct, rule.examples);
  };
  return content(*this) == content(other);
}

}  // namespace riddle
