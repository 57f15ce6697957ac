#include "rules/match/matched_values.h"

#include <algorithm>

#include "rules/operand.h"
#include "rules/wildcard.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxMatchedBytes = 256 << 10;

bool tests_text(const Condition& condition) {
  return condition.op != Operator::exists && !compares_numbers(condition.op);
}

bool is_literal_part(const Expression& part) {
  if (part.kind == Expression::Kind::negation) return true;
  if (part.kind != Expression::Kind::condition) return false;
  const Condition& condition = part.condition;
  if (!tests_text(condition)) return true;
  return condition.operands().size() == 1 && !takes_regex(condition.op) &&
         condition.op != Operator::under && info(condition.field.kind).type != FieldType::ip &&
         !(takes_wildcards(condition) && has_wildcard(condition.operands().front()));
}

}  // namespace

bool is_literal(const Rule& rule) {
  return std::ranges::all_of(rule.when.children, is_literal_part);
}

Bits conditions_to_quote(const Matcher& matcher) {
  Bits wanted(matcher.conditions().size());
  for (ConditionId id = 0; id < matcher.conditions().size(); ++id) {
    const auto is_literal_rule = [&](RuleId rule) {
      return is_literal(*matcher.rules()[rule].rule);
    };
    if (tests_text(*matcher.conditions()[id]) &&
        !std::ranges::all_of(matcher.rules_using(id), is_literal_rule)) {
      wanted.add(id);
    }
  }
  return wanted;
}

void MatchedValueNotes::note(ConditionId condition, std::string_view before,
                             std::string_view value) {
  if (!wanted_.has(condition)) return;
  const std::size_t size = before.size() + value.size();
  const bool is_there = text_.size() >= size && text_.ends_with(value) &&
                        std::string_view(text_).substr(text_.size() - size).starts_with(before);
  if (!is_there && text_.size() + size > kMaxMatchedBytes) return;
  if (!is_there) text_.append(before).append(value);
  places_.push_back({condition, static_cast<std::uint32_t>(text_.size() - size),
                     static_cast<std::uint32_t>(size)});
}

std::optional<std::string_view> MatchedValues::find(ConditionId condition) const {
  const auto found = std::ranges::find(places, condition, &Place::condition);
  if (found == places.end()) return std::nullopt;
  return text.substr(found->begin, found->size);
}

}  // namespace riddle
