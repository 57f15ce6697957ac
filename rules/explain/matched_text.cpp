#include "rules/explain/matched_text.h"

#include <algorithm>

#include "base/strings.h"
#include "rules/operand.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxTextsOfRule = 8;
constexpr std::size_t kMaxTextBytes = 120;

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
  std::vector<std::string> found;
  collect(rule.root, values, found);
  return found;
}

void MatchedText::collect(NodeId id, const MatchedValues& values, std::vector<std::string>& found) {
  const Matcher::Node& node = matcher_.node(id);
  if (node.kind == Expression::Kind::negation || found.size() == kMaxTextsOfRule) return;
  if (node.kind == Expression::Kind::reference) return collect(node.first, values, found);
  for (NodeId i = 0; i < node.children; ++i) collect(node.first + i, values, found);
  const auto value =
      node.kind == Expression::Kind::condition ? values.find(node.first) : std::nullopt;
  if (!value) return;

  const Condition& condition = node.source->condition;
  std::string text(*value);
  if (condition.op != Operator::under && !compares_whole_values(condition.op)) {
    text = comparable(condition, text);
    const auto span = testers_.try_emplace(node.first, condition).first->second.find(text);
    if (!span) return;
    text = text.substr(span->begin, span->end - span->begin);
  }
  text.resize(truncate(text, kMaxTextBytes).size());
  if (!text.empty() && std::ranges::count(found, text) == 0) found.push_back(std::move(text));
}

}  // namespace riddle
