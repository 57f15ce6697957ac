#include "cli/output/finding_output.h"

#include "base/strings.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

using Kind = Expression::Kind;

constexpr auto kTruthNames = std::to_array<std::string_view>({"no", "unknown", "yes"});

std::string heading_of(const Expression& expression) {
  if (expression.kind == Kind::condition || expression.kind == Kind::reference)
    return to_sentence(expression);
  if (expression.kind == Kind::at_least) return fmt::format("at least {} of", expression.needed);
  if (expression.kind == Kind::negation) return "not";
  return expression.kind == Kind::all ? "all of" : "any of";
}

std::string evidence_text(const Finding& finding) {
  if (!finding.expired_after.empty()) return "it expired after " + finding.expired_after;
  if (finding.is_undecided) return "the regex reached a limit on backtracking";
  std::string times = finding.occurrences ? "found " + count_of(*finding.occurrences, "time") : "";
  if (const auto& found = finding.evidence) {
    return fmt::format("{}{}«{}»{}", times.empty() ? "" : times + ", first in ",
                       printable(found->before), printable(found->match), printable(found->after));
  }
  if (!times.empty()) return times;
  if (finding.expression->kind != Kind::condition || finding.truth == Truth::yes) return {};
  if (finding.truth == Truth::unknown) return "stored mail has no envelope; see --help to give one";
  std::vector<std::string> values;
  for (const std::string& value : finding.instead) values.push_back(in_quotes(value));
  return values.empty() ? "the message has no such field" : "found " + join(values, ", ");
}

}  // namespace

void abridge(Finding& finding, std::set<std::string>& explained) {
  constexpr std::size_t kFewChoices = 3;
  const Expression& expression = *finding.expression;
  if (expression.kind == Kind::reference &&
      (finding.truth != Truth::yes || !explained.insert(expression.rule).second))
    finding.children.clear();
  if ((expression.kind == Kind::any || expression.kind == Kind::at_least) &&
      finding.children.size() > kFewChoices)
    std::erase_if(finding.children, [](const Finding& one) { return one.truth == Truth::no; });
  for (Finding& child : finding.children) abridge(child, explained);
}

std::string finding_text(const Finding& finding, const std::string& indent) {
  const std::string evidence = evidence_text(finding);
  std::string text =
      fmt::format("{}[{}] {}{}\n", indent, kTruthNames[static_cast<std::size_t>(finding.truth)],
                  heading_of(*finding.expression), evidence.empty() ? "" : ": " + evidence);
  for (const Finding& child : finding.children) text += finding_text(child, indent + "  ");
  return text;
}

Json truth_json(Truth truth) {
  return truth == Truth::unknown ? Json() : Json(truth == Truth::yes);
}

Json finding_json(const Finding& finding) {
  Json json = {{"condition", heading_of(*finding.expression)},
               {"holds", truth_json(finding.truth)}};
  if (const auto& found = finding.evidence) {
    json["matched"] = found->match;
    json["context"] = found->before + found->match + found->after;
  }
  if (finding.is_undecided) json["regex_limit"] = true;
  if (finding.occurrences) json["occurrences"] = *finding.occurrences;
  if (!finding.instead.empty()) json["found"] = finding.instead;
  for (const Finding& child : finding.children) json["conditions"].push_back(finding_json(child));
  return json;
}

}  // namespace riddle
