#include "rules/explain/explain.h"

#include <algorithm>

#include "base/strings.h"
#include "rules/match/condition_tester.h"
#include "rules/operand.h"

namespace riddle {
namespace {

constexpr std::size_t kContextBytes = 30;
constexpr std::size_t kMatchBytes = 120;
constexpr std::size_t kValuesShown = 3;

std::string head(std::string_view text, std::size_t bytes) {
  return std::string(truncate(text, bytes)) + (text.size() > bytes ? "…" : "");
}

std::string tail(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  return "…" + std::string(text.substr(truncate(text, text.size() - bytes).size()));
}

std::optional<Excerpt> find_evidence(const Condition& condition,
                                     const std::vector<std::string>& values) {
  const ConditionTester tester(condition);
  for (const std::string_view value : values) {
    const auto span = tester.find(value);
    if (!span) continue;
    return Excerpt{tail(value.substr(0, span->begin), kContextBytes),
                   head(value.substr(span->begin, span->end - span->begin), kMatchBytes),
                   head(value.substr(span->end), kContextBytes)};
  }
  return std::nullopt;
}

}  // namespace

Finding Explainer::explain(const Rule& rule) {
  return explain(*std::ranges::find(matcher_.rules(), &rule, &Matcher::CompiledRule::rule));
}

Finding Explainer::explain(const Matcher::CompiledRule& compiled) {
  Finding finding = explain(compiled.root);
  if (const auto& expiry = compiled.rule->expires; expiry && truths_.has_expired(*compiled.rule)) {
    finding.truth = Truth::no;
    finding.expired_after = expiry->day;
  }
  return finding;
}

Finding Explainer::explain(NodeId id) {
  const Matcher::Node& node = matcher_.node(id);
  if (node.kind == Expression::Kind::reference) {
    Finding named = explain(matcher_.rules()[node.operand]);
    named.expression = node.source;
    return named;
  }
  Finding finding{.expression = node.source, .truth = truths_.truth_of(id)};
  for (NodeId i = 0; i < node.children; ++i) finding.children.push_back(explain(node.first + i));
  if (node.kind != Expression::Kind::condition) return finding;

  const Condition& condition = node.source->condition;
  const std::vector<std::string>& values = comparable_values(condition);
  if (condition.is_counted()) finding.occurrences = truths_.occurrences(node.first);
  finding.is_undecided = truths_.is_undecided(node.first);
  if (finding.truth == Truth::yes) finding.evidence = find_evidence(condition, values);
  if (finding.truth == Truth::no) {
    for (std::size_t i = 0; i < std::min(values.size(), kValuesShown); ++i) {
      finding.instead.push_back(head(values[i], 2 * kContextBytes));
    }
  }
  return finding;
}

const std::vector<std::string>& Explainer::comparable_values(const Condition& condition) {
  const auto [known, is_new] = comparable_.try_emplace({condition.field, condition.op});
  if (is_new) {
    for (const std::string& value : values_.of(condition.field)) {
      known->second.push_back(comparable(condition, value));
    }
  }
  return known->second;
}

}  // namespace riddle
