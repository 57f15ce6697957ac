#include "rules/import/logic.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace riddle {
namespace {

using Kind = Expression::Kind;

Expression group_of(Kind kind, std::vector<Expression> parts) {
  Expression group{.kind = kind};
  for (Expression& part : parts) {
    if (kind == Kind::all ? is_never(part) : is_always(part)) return std::move(part);
    if (part.kind == kind) {
      std::ranges::move(part.children, std::back_inserter(group.children));
    } else {
      group.children.push_back(std::move(part));
    }
  }
  return group.children.size() == 1 ? std::move(group.children.front()) : std::move(group);
}

}  // namespace

bool is_always(const Expression& expression) {
  return expression.kind == Kind::all && expression.children.empty();
}

bool is_never(const Expression& expression) {
  return expression.kind == Kind::any && expression.children.empty();
}

Expression all_of(std::vector<Expression> parts) { return group_of(Kind::all, std::move(parts)); }

Expression any_of(std::vector<Expression> parts) { return group_of(Kind::any, std::move(parts)); }

Expression at_least_of(std::size_t needed, std::vector<Expression> parts) {
  std::erase_if(parts, is_never);
  needed -= std::min(needed, std::erase_if(parts, is_always));
  if (needed == 0) return always();
  if (needed > parts.size()) return never();
  if (needed == 1) return any_of(std::move(parts));
  if (needed == parts.size()) return all_of(std::move(parts));
  return {.kind = Kind::at_least, .children = std::move(parts), .needed = needed};
}

Expression opposite_of(Expression expression) {
  if (is_always(expression)) return never();
  if (is_never(expression)) return always();
  if (expression.kind == Kind::negation) return std::move(expression.children.front());
  return negation_of(std::move(expression));
}

Expression test_of(Field field, Operator op, std::vector<std::string> operands) {
  if (operands.empty()) return never();
  if (op == Operator::is && operands.size() > 1) op = Operator::in;
  return expression_of({.field = std::move(field), .op = op, .typed = std::move(operands)});
}

Expression existence_of(Field field) {
  return expression_of({.field = std::move(field), .op = Operator::exists});
}

Expression reference_to(std::string id) { return {.kind = Kind::reference, .rule = std::move(id)}; }

Expression as_when(Expression expression) {
  if (is_always(expression))
    expression = expression_of({.field = {FieldKind::size}, .op = Operator::ge});
  if (expression.kind == Kind::all) return expression;
  Expression when = always();
  when.children.push_back(std::move(expression));
  return when;
}

}  // namespace riddle
