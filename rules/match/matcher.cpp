#include "rules/match/matcher.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "mail/text/fold.h"
#include "rules/operand.h"

namespace riddle {

namespace {

Role role_of(const Rule& rule) {
  if (rule.shadow) return Role::shadow;
  return rule.points ? Role::gives_points : Role::decides;
}

std::uint32_t children_needed(const Expression& group) {
  if (group.kind == Expression::Kind::all) return static_cast<std::uint32_t>(group.children.size());
  return group.kind == Expression::Kind::at_least ? static_cast<std::uint32_t>(group.needed) : 1;
}

// Were an operand there twice, it would be counted twice.
std::vector<std::string> operands_to_index(const Condition& condition) {
  std::vector<std::string> operands =
      condition.op == Operator::has ? condition.operands() : comparable_operands(condition);
  if (!condition.is_counted()) return operands;
  std::set<std::vector<std::string>> seen;
  std::erase_if(operands, [&](const std::string& operand) {
    const auto words =
        condition.op == Operator::has ? words_of(operand) : std::vector<std::string>();
    return !seen.insert(words.empty() ? std::vector{operand} : words).second;
  });
  return operands;
}

// A guess at how much mail satisfies a condition, in no unit.
std::size_t commonness_of(const Condition& condition) {
  if (condition.op == Operator::exists || compares_numbers(condition.op)) return 16;
  return info(condition.field.kind).type == FieldType::text && compares_whole_values(condition.op)
             ? 8
             : 1;
}

// A meta rule's arithmetic may ask for a hundred counts of one regex.
std::vector<Pattern> with_counts_shared(const std::vector<Pattern>& patterns) {
  std::vector<Pattern> shared;
  StringMap<std::size_t> counted;
  for (const Pattern& pattern : patterns) {
    const std::size_t place = pattern.is_counted()
                                  ? counted.try_emplace(pattern.text, shared.size()).first->second
                                  : shared.size();
    if (place == shared.size()) {
      shared.push_back(pattern);
    } else {
      shared[place].wanted = std::max(shared[place].wanted, pattern.wanted);
      shared[place].sharers.push_back(pattern.condition);
    }
  }
  return shared;
}

// Hyperscan's time to compile grows much faster than a set does, and imported ones are large.
std::vector<PatternSet> compile_in_batches(std::vector<Pattern> patterns) {
  constexpr std::size_t kBytesOfBatch = 10'000;
  std::ranges::stable_sort(patterns, {}, [](const Pattern& one) { return one.text.size(); });
  std::vector<PatternSet> sets;
  for (auto first = patterns.begin(); first != patterns.end();) {
    auto end = first;
    for (std::size_t bytes = 0; end != patterns.end() && bytes < kBytesOfBatch; ++end)
      bytes += end->text.size();
    sets.emplace_back(std::vector(std::exchange(first, end), end), RegexInput::bytes, false);
  }
  return sets;
}

}  // namespace

Matcher::Matcher(std::vector<RuleSet> sets, std::vector<FileOrder> orders)
    : sets_(std::move(sets)), orders_(std::move(orders)) {
  if (orders_.empty()) {
    FileOrder& all = orders_.emplace_back(sets_.size());
    std::iota(all.begin(), all.end(), 0);
  }
  const References references = resolve_references(sets_, orders_);
  StringMap<ConditionId> ids;
  starts_.push_back(0);
  for (const Role role : {Role::decides, Role::gives_points, Role::shadow}) {
    for (const RuleSet& set : sets_) {
      for (const Rule& rule : set.rules) {
        if (role_of(rule) == role) add_rule(rule, set, ids);
      }
      starts_.push_back(static_cast<RuleId>(rules_.size()));
    }
  }
  try {
    index_conditions();
  } catch (const PatternRefused& refusal) {
    const ConditionId id = refusal.condition();
    throw Error(Fault{rules_[users_[id].front()].set->path, conditions_[id]->where,
                      fmt::format("this pattern cannot be used: {}", refusal.what())});
  }
  if (!references.empty()) link(references);
  index_rules();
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
  nodes_[id] = {expression.kind, condition.field.kind,        first,
                children,        children_needed(expression), &expression};
  nodes_.resize(nodes_.size() + children);
  for (std::uint32_t i = 0; i < children; ++i) flatten(expression.children[i], first + i, ids);
}

void Matcher::index_conditions() {
  std::map<std::pair<Field, RegexInput>, std::vector<Pattern>> patterns;
  counted_ = Bits(conditions_.size());
  for (ConditionId id = 0; id < conditions_.size(); ++id) {
    const Condition& condition = *conditions_[id];
    if (condition.is_counted()) counted_.add(id);
    FieldIndex& index = index_for(condition.field);
    const bool on_bytes = info(condition.field.kind).type == FieldType::bytes;
    const auto add_pattern = [&](std::string text) {
      patterns[{condition.field, regex_input_of(condition)}].push_back(
          {id, std::move(text), on_bytes || takes_regex(condition.op), condition.at_least,
           on_bytes});
    };
    has_byte_fields_ |= info(condition.field.kind).is_of_other_filter();
    if (on_bytes && condition.op != Operator::exists) {
      for (const std::string& operand : operands_to_index(condition))
        add_pattern(regex_on_bytes(condition.op, operand));
    } else if (condition.op == Operator::has) {
      for (const std::string& phrase : operands_to_index(condition)) {
        const std::vector<std::string> words = words_of(phrase);
        // A sign such as ™ is no word, but may be asked for as one.
        words.empty() ? add_pattern(fold(phrase)) : index.phrases.add(words, id);
      }
    } else if (condition.op == Operator::contains || takes_regex(condition.op)) {
      for (std::string& text : operands_to_index(condition)) add_pattern(std::move(text));
    } else {
      index.values.add(condition, id);
    }
  }
  for (const auto& [key, of_field] : patterns) {
    const auto& [field, input] = key;
    FieldIndex& index = index_for(field);
    if (info(field.kind).type == FieldType::bytes) {
      index.on_bytes = compile_in_batches(with_counts_shared(of_field));
      continue;
    }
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

std::size_t Matcher::count_expired_rules(std::time_t now) const {
  return std::ranges::count_if(rules_,
                               [&](const CompiledRule& one) { return one.rule->has_expired(now); });
}

void Matcher::link(const References& references) {
  std::unordered_map<const Rule*, RuleId> ids;
  for (RuleId id = 0; id < rules_.size(); ++id) ids[rules_[id].rule] = id;
  for (Node& node : nodes_) {
    if (node.kind != Expression::Kind::reference) continue;
    node.operand = ids.at(references.at(node.source));
    node.first = rules_[node.operand].root;
    node.children = 1;
  }
  for (std::vector<RuleId>& users : users_) users.clear();
  for (RuleId id = 0; id < rules_.size(); ++id) use_conditions_below(rules_[id].root, id);
}

void Matcher::use_conditions_below(NodeId id, RuleId user) {
  const Node& at = nodes_[id];
  if (at.kind == Expression::Kind::condition) {
    // References may lead a rule to one condition many times.
    std::vector<RuleId>& users = users_[at.first];
    if (users.empty() || users.back() != user) users.push_back(user);
  }
  for (NodeId i = 0; i < at.children; ++i) use_conditions_below(at.first + i, user);
}

// Conditions of which one holds wherever the node does, and rare ones if there is a choice.
std::optional<Hits> Matcher::necessary_conditions(NodeId id) const {
  const Node& at = nodes_[id];
  if (at.kind == Expression::Kind::condition) return Hits{at.first};
  if (at.kind == Expression::Kind::negation) return std::nullopt;
  if (at.kind == Expression::Kind::reference) return necessary_conditions(at.first);
  std::multimap<std::size_t, Hits> by_commonness;
  for (NodeId child = at.first; child < at.first + at.children; ++child) {
    std::optional<Hits> of_child = necessary_conditions(child);
    if (!of_child) continue;
    std::size_t commonness = 0;
    for (const ConditionId one : *of_child) commonness += commonness_of(*conditions_[one]);
    by_commonness.emplace(commonness, std::move(*of_child));
  }
  // If k of n children hold, then so does one among any n - k + 1 of them.
  Hits necessary;
  auto next = by_commonness.begin();
  for (std::uint32_t taken = 0; taken + at.operand <= at.children; ++taken, ++next) {
    if (next == by_commonness.end()) return std::nullopt;
    necessary.insert(necessary.end(), next->second.begin(), next->second.end());
  }
  return necessary;
}

void Matcher::index_rules() {
  unindexed_rules_ = Bits(rules_.size());
  rules_by_stage_.fill(unindexed_rules_);
  std::set<std::pair<ConditionId, RuleId>> pairs;
  for (RuleId id = 0; id < rules_.size(); ++id) {
    const std::optional<Hits> necessary = necessary_conditions(rules_[id].root);
    if (!necessary) unindexed_rules_.add(id);
    for (const ConditionId one : necessary.value_or(Hits())) {
      pairs.emplace(one, id);
      rules_by_stage_[static_cast<std::size_t>(info(conditions_[one]->field.kind).closes)].add(id);
    }
  }
  starts_of_indexed_.resize(conditions_.size() + 1);
  for (const auto& [condition, rule] : pairs) {
    indexed_rules_.push_back(rule);
    ++starts_of_indexed_[condition + 1];
  }
  std::partial_sum(starts_of_indexed_.begin(), starts_of_indexed_.end(),
                   starts_of_indexed_.begin());
}

Bits Matcher::open_without_hits(const FieldKinds& closed) const {
  Bits open = unindexed_rules_;
  for (std::size_t stage = 0; stage < kStageCount; ++stage) {
    if (!closed.has_all(fields_closing_at(static_cast<Stage>(stage))))
      open |= rules_by_stage_[stage];
  }
  return open;
}

}  // namespace riddle
