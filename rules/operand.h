// Operands: which ones a condition can take, and the form in which they are compared.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.h"

namespace riddle {

/// Bounds the partial matches that a scan must follow.
constexpr std::size_t kMaxPhraseWords = 32;

/// Why `operand` cannot stand in `condition`, with the way out; empty if it can.
std::string operand_problem(const Condition& condition, const std::string& operand);

/// The condition's operands in the form that a field's values have after `comparable`.
std::vector<std::string> comparable_operands(const Condition& condition);

/// A field's value as conditions see it: folded, unless the field is raw.
std::string comparable(FieldType type, std::string_view value);

/// Calls `visit` with `a.example.org`, `example.org` and `org` for `jo@a.example.org`.
template <class Visit>
void for_each_parent_domain(std::string_view value, const Visit& visit) {
  constexpr std::size_t kMaxDomainBytes = 1024;
  value.remove_prefix(value.rfind('@') + 1);
  if (value.ends_with('.')) value.remove_suffix(1);
  for (std::size_t dot = 0; dot != std::string_view::npos; value.remove_prefix(dot + 1)) {
    if (value.size() <= kMaxDomainBytes) visit(value);
    dot = value.find('.');
  }
}

/// gt, ge, lt or le.
bool compare(double value, Operator op, double bound);

}  // namespace riddle
