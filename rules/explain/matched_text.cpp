#include "rules/explain/matched_text.h"

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "rules/operand.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxTextsOfRule = 8;
constexpr std::size_t kMaxTextBytes = 120;

// A rule may be named many times over, and is read once.
void collect_conditions(const Matcher& matcher, NodeId id, std::set<NodeId>& seen,
                        std::vector<const Matcher::Node*>& conditions) {
  const Matcher::Node& node = matcher.node(id);
  if (node.kind == Expression::Kind::negation || !seen.insert(id).second) return;
  if (node.kind == Expression::Kind::condition) conditions.push_back(&node);
  const NodeId parts = node.kind == Expression::Kind::reference ? 1 : node.children;
  for (NodeId i = 0; i < parts; ++i) collect_conditions(matcher, node.first + i, seen, conditions);
}

}  // namespace

std::vector<std::string> literal_matches(const Rule& rule) {
  std::vector<std::string> texts;
  for (const Expression& part : rule.when.children) {
    if (part.kind == Expression::Kind::condition && !part.condition.operands().empty())
      texts.push_back(part.condition.operands().front());
  }
  return texts;
}

std::vector<std::string> MatchedText::of(const Matcher::CompiledRule& rule,
                                         const MatchedValues& values) {
  const auto [known, is_new] = conditions_.try_emplace(rule.root);
  if (is_new) {
    std::set<NodeId> seen;
    collect_conditions(matcher_, rule.root, seen, known->second);
  }
  std::vector<std::string> found;
  for (const Matcher::Node* condition : known->second) {
    const auto value = values.find(condition->first);
    if (!value) continue;
    std::string text = quote(*condition, *value);
    if (!text.empty() && std::ranges::count(found, text) == 0) found.push_back(std::move(text));
    if (found.size() == kMaxTextsOfRule) break;
  }
  return found;
}

std::string MatchedText::quote(const Matcher::Node& node, std::string_view value) {
  const Condition& condition = node.source->condition;
  if (condition.op == Operator::under || compares_whole_values(condition.op))
    return std::string(truncate(value, kMaxTextBytes));
  const std::string text = comparable(condition, value);
  const auto span = testers_.try_emplace(node.first, condition).first->second.find(text);
  if (!span) return "";
  return std::string(truncate(text.substr(span->begin, span->end - span->begin), kMaxTextBytes));
}

}  // namespace riddle
