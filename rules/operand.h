// Operands: which ones a condition can take, and the form in which they are compared.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "rules/match/pattern_compiler.h"
#include "rules/rule.h"

namespace riddle {

/// Bounds the partial matches that a scan must follow.
constexpr std::size_t kMaxPhraseWords = 32;

/// People write a domain with what stands before it in the names that they mean, such as `*.`.
std::string_view without_lead(std::string_view text);

/// Why `operand` cannot stand in `condition`, with the way out; empty if it can.
std::string operand_problem(const Condition& condition, const std::string& operand);

/// Whether the operands are addresses, domains or IP blocks, which may have been pasted.
bool lists_names(const Condition& condition);
/// Those that one such operand names.
std::vector<std::string> names_meant(const Condition& condition, const std::string& operand);
/// Whether they are lines of a Postfix map that allows some and stops others. None of those counts.
bool mixes_map_actions(const Condition& condition);
bool takes_wildcards(const Condition& condition);

/// The condition's operands in the form that a field's values have after `comparable`.
std::vector<std::string> comparable_operands(const Condition& condition);

/// A field's value as the condition sees it.
std::string comparable(const Condition& condition, std::string_view value);
/// A whole address or domain. A domain follows IDNA, where `ß` is not `ss` as it is in folded text.
std::string comparable_name(FieldType type, std::string_view name);
RegexInput regex_input_of(const Condition& condition);
/// On a byte field each operator stands for a regex, so that a plain one means just what that
/// would.
std::string regex_on_bytes(Operator op, const std::string& operand);

constexpr bool is_name(FieldType type) {
  return type == FieldType::address || type == FieldType::domain;
}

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
