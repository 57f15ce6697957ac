#include "rules/match/matcher.h"

#include <algorithm>
#include <map>

#include "mail/text/fold.h"
#include "rules/operand.h"

namespace riddle {

Matcher::Matcher(std::vector<RuleSet> sets) : sets_(std::move(sets)) {
  StringMap<ConditionId> ids;
  starts_.push_back(0);
  for (const bool shadow : {false, true}) {
    for (const RuleSet& set : sets_) {
      for (const Rule& rule : set.rules) {
        if (rule.shadow == shadow) add_rule(rule, set, ids);
      }
      if (!shadow) starts_.push_back(static_cast<RuleId>(rules_.size()));
    }
  }
  try {
    index_conditions();
  } catch (const PatternRefused& refusal) {
    const ConditionId id = refusal.condition();
    throw Error(Fault{rules_[users_[id].front()].set->path, conditions_[id]->where,
                      fmt::format("this pattern cannot be used: {}", refusal.what())});
  }
  find_open_rules();
}

void Matcher::add_rule(const Rule& rule, const RuleSet& set, StringMap<ConditionId>& ids) {
  rules_.push_back({&rule, &set, static_cast<NodeId>(nodes_.size())});
  nodes_.emplace_back();
  flatten(rule.when, rules_.back().root, ids);
}

void Matcher::flatten(const Expression& expression, NodeId id, StringMap<ConditionId>& ids) {
  const Condition& condition = expression.condition;
  const auto children = static_cast<std::uint32_t>(expression.children.size());
  auto first = static_cast<std::uint32_t>(nodes_.size());
  if (expression.kind == Expression::Kind::condition) {
    const auto [known, is_new] = ids.emplace(condition.key(), conditions_.size());
    if (is_new) {
      conditions_.push_back(&condition);
      users_.emplace_back();
    }
    first = known->second;
    users_[first].push_back(static_cast<RuleId>(rules_.size() - 1));
  }
  nodes_[id] = {expression.kind, condition.field.kind, first, children, &expression};
  nodes_.resize(nodes_.size() + children);
  for (std::uint32_t i = 0; i < children; ++i) flatten(expression.children[i], first + i, ids);
}

void Matcher::index_conditions() {
  std::map<std::pair<Field, RegexInput>, std::vector<Pattern>> patterns;
  for (ConditionId id = 0; id < conditions_.size(); ++id) {
    const Condition& condition = *conditions_[id];
    FieldIndex& index = index_for(condition.field);
    const auto add_pattern = [&](std::string text) {
      patterns[{condition.field, regex_input_of(condition)}].push_back(
          {id, std::move(text), takes_regex(condition.op)});
    };
    if (condition.op == Operator::has) {
      for (const std::string& phrase : condition.operands()) {
        const std::vector<std::string> words = words_of(phrase);
        // A sign such as ™ is no word, but may be asked for as one.
        words.empty() ? add_pattern(fold(phrase)) : index.phrases.add(words, id);
      }
    } else if (condition.op == Operator::contains || takes_regex(condition.op)) {
      for (std::string& text : comparable_operands(condition)) add_pattern(std::move(text));
    } else {
      index.values.add(condition, id);
    }
  }
  for (const auto& [key, of_field] : patterns) {
    const auto& [field, input] = key;
    FieldIndex& index = index_for(field);
    (input == RegexInput::verbatim ? index.verbatim : index.patterns)
        .emplace(of_field, input, info(field.kind).streamed());
  }
}

FieldIndex& Matcher::index_for(const Field& field) {
  const auto kind = static_cast<std::size_t>(field.kind);
  if (!field.name.empty()) return named_fields_[kind][field.name];
  std::optional<FieldIndex>& index = plain_fields_[kind];
  return index ? *index : index.emplace();
}

std::vector<std::string> Matcher::names_tested(FieldKind kind) const {
  std::vector<std::string> names;
  for (const auto& [name, index] : named_fields_[static_cast<std::size_t>(kind)].entries())
    names.push_back(name);
  std::ranges::sort(names);
  return names;
}

void Matcher::find_open_rules() {
  for (std::size_t closed = 0; closed <= kStageCount; ++closed) {
    const auto without_hits = [&](const Node& condition) {
      return static_cast<std::size_t>(info(condition.field).closes) < closed ? Truth::no
                                                                             : Truth::unknown;
    };
    Bits open(rules_.size());
    for (RuleId id = 0; id < rules_.size(); ++id) {
      if (evaluate(rules_[id].root, without_hits) != Truth::no) open.add(id);
    }
    open_without_hits_[closed] = std::move(open);
  }
}

}  // namespace riddle
