// Builds expressions in their simplest form. `all` of nothing is true, and `any` of nothing false;
// a rule file can say neither, so neither stays inside another expression.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rules/rule.h"

namespace riddle {

inline Expression always() { return {.kind = Expression::Kind::all}; }
inline Expression never() { return {.kind = Expression::Kind::any}; }
bool is_always(const Expression& expression);
bool is_never(const Expression& expression);

Expression all_of(std::vector<Expression> parts);
Expression any_of(std::vector<Expression> parts);
Expression at_least_of(std::size_t needed, std::vector<Expression> parts);
Expression opposite_of(Expression expression);

/// False if there are no operands.
Expression test_of(Field field, Operator op, std::vector<std::string> operands);
Expression existence_of(Field field);
Expression reference_to(std::string id);

/// As a rule's `when`. It must not be `never`.
Expression as_when(Expression expression);

}  // namespace riddle
