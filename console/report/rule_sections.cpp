#include "console/report/rule_sections.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "console/report/markup.h"
#include "rules/explain/drawing.h"
#include "rules/explain/reasons.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

constexpr std::size_t kVotesDrawn = 20;
constexpr std::size_t kStepsDrawn = 100;
constexpr std::size_t kConditionsShown = 4;

std::string number_cell(const std::string& text) { return element("td", text, "number"); }

std::string label_cell(const Rule& rule) {
  return element("td", escaped(consequence_of(rule)) + (rule.shadow ? " (shadow)" : ""),
                 colour_of(rule.label));
}

std::string condition_cell(const Rule& rule) {
  return element("td", conditions_of(rule.when), "condition");
}

std::string rule_row(const RuleSet& set, const Rule& rule, std::size_t position) {
  const bool fired = rule.covered > 0;
  return element("tr", number_cell(std::to_string(position)) + element("td", escaped(rule.id)) +
                           condition_cell(rule) + label_cell(rule) +
                           number_cell(set.mode == Mode::vote && !rule.points
                                           ? fmt::format("{:.2f}", set.vote_of(rule))
                                           : "") +
                           number_cell(std::to_string(rule.covered.value_or(0))) +
                           number_cell(fired ? percent(rule.accuracy.value_or(0)) : ""));
}

std::string strongest_votes(const RuleSet& set) {
  std::vector<const Rule*> rules;
  for (const Rule& rule : set.rules) {
    if (rule.can_decide() && set.vote_of(rule) > 0) rules.push_back(&rule);
  }
  std::ranges::stable_sort(rules, std::greater(),
                           [&](const Rule* one) { return set.vote_of(*one); });
  rules.resize(std::min(rules.size(), kVotesDrawn));
  std::string rows;
  for (const Rule* rule : rules) {
    const double vote = set.vote_of(*rule);
    const std::string bar =
        fmt::format(R"(<span class="bar" style="width:{:.0f}%"></span>{:.2f} {})",
                    70 * vote / set.vote_of(*rules.front()), vote, escaped(rule->label));
    rows += element("tr", element("td", escaped(to_sentence(rule->when))) +
                              element("td", bar, colour_of(rule->label)));
  }
  std::string note = "A vote, with its strongest rules.";
  for (const auto& [label, votes] : set.bias) {
    note += fmt::format(" {} starts with {} votes.", label, votes);
  }
  if (set.normalize_to) note += " And " + how_votes_are_scaled(set) + ".";
  return element("p", escaped(note), "note") + element("table", rows, "votes");
}

std::string outcome_box(std::string_view label) {
  return element("span", element("b", escaped(label), colour_of(label)), "box");
}

std::string steps(const RuleSet& set) {
  std::string items;
  std::size_t count = 0;
  for (const Rule& rule : set.rules) {
    if (!rule.can_decide() || ++count > kStepsDrawn) continue;
    items += element("li", element("div", conditions_of(rule.when), "box") +
                               element("span", "yes →", "note") + outcome_box(rule.label) +
                               element("small", escaped(rule.id)));
  }
  if (count > kStepsDrawn) {
    items += element("li", element("span", count_of(count - kStepsDrawn, "more rule"), "box"));
  }
  items += element(
      "li", outcome_box(set.default_label.empty() ? "the next file decides" : set.default_label));
  return element("ol", items, "steps");
}

std::string folded(std::string_view summary, const std::string& content) {
  return element("details", element("summary", summary) + content);
}

// Whichever is shorter comes first. A tree's leaves, as a list, repeat all that is above them.
std::string list_and_tree(const RuleSet& set) {
  std::string lines;
  std::size_t nodes = SIZE_MAX;
  try {
    const Matcher matcher({set});
    const DecisionTree tree = tree_of_list(matcher);
    const std::string text = tree_as_text(tree, matcher.sets().front());
    for (const std::string_view line : split(text, '\n')) lines += escaped(line) + "\n";
    nodes = tree.nodes.size();
  } catch (const Error& too_large) {
    lines = escaped(too_large.what());
  }
  std::size_t conditions = 0;
  for (const Rule& rule : set.rules) conditions += conditions_in(rule.when).size();
  const std::string tree = element("pre", lines, "scroll");
  return nodes < conditions ? tree + folded("The same as a list", steps(set))
                            : steps(set) + folded("The same as a tree", tree);
}

std::string change_list(const std::vector<Change>& changes) {
  std::vector<std::string> parts;
  for (const auto& [key, before, after] : changes) {
    parts.push_back(escaped(fmt::format("{}: {} → {}", key, before.empty() ? "none" : before,
                                        after.empty() ? "none" : after)));
  }
  return join(parts, "; ");
}

std::string folded_table(std::size_t count, std::string_view what, const std::string& rows) {
  if (count == 0) return {};
  return folded(fmt::format("{} {}", count_of(count, "rule"), what),
                element("div", element("table", rows, "stacks"), "scroll"));
}

// Any other change is larger than one of a number.
double size_of(const ChangedRule& changed) {
  double size = 0;
  for (const auto& [key, before, after] : changed.changes) {
    const bool is_vote = key == "weight" || (key == "accuracy" && !changed.rule->weight);
    if (is_vote)
      size += std::abs(parse_number(after).value_or(0) - parse_number(before).value_or(0));
    if (!is_vote && key != "accuracy") return HUGE_VAL;
  }
  return size;
}

std::string changed_rule_row(const Rule& rule, const std::string& what) {
  return element("tr", condition_cell(rule) + label_cell(rule) + element("td", what) +
                           element("td", element("small", escaped(rule.id))));
}

}  // namespace

std::string conditions_of(const Expression& when) {
  if (when.children.size() <= kConditionsShown) return escaped(to_sentence(when));
  Expression others = when;
  others.children.pop_back();
  return escaped(to_sentence(when.children.back())) +
         folded(fmt::format("and {} more", others.children.size()),
                element("div", escaped(to_sentence(others))));
}

std::string rule_table(std::span<const RuleSet> sets) {
  std::string headings;
  for (const std::string_view title : {"#", "Rule", "If", "Then", "Vote", "Covered", "Right"}) {
    const bool is_text = title == "Rule" || title == "If" || title == "Then";
    headings += element("th", element("button", title), is_text ? "" : "number");
  }
  std::string rows;
  std::size_t position = 0;
  for (const RuleSet& set : sets) {
    for (const Rule& rule : set.rules) rows += rule_row(set, rule, ++position) + "\n";
  }
  return fmt::format(
      "<p class=\"note\">Covered: how many of these messages the rule spoke for. Right: the share "
      "of "
      "those that had its label.</p>"
      "<input id=\"search\" type=\"search\" placeholder=\"Search\" aria-label=\"Search the rules\">"
      " <small id=\"shown\"></small>\n<div class=\"scroll\"><table id=\"rules\" class=\"stacks\">"
      "<thead><tr>{}</tr></thead>\n<tbody>{}</tbody></table></div>\n",
      headings, rows);
}

std::string rule_drawing(const RuleSet& set) {
  return element("h3", escaped(set.path)) +
         (set.mode == Mode::vote ? strongest_votes(set) : list_and_tree(set));
}

std::string rule_changes(const RuleDiff& diff) {
  if (diff.empty()) return element("p", "The rules are the same.");
  std::string html;
  for (const std::string& line : file_changes(diff)) html += element("p", escaped(line));
  html += element("p", change_list(diff.settings));
  for (auto [what, rules] : {std::pair{"added", diff.added}, {"removed", diff.removed}}) {
    std::ranges::stable_sort(rules, std::greater(),
                             [](const Rule* one) { return one->weight.value_or(HUGE_VAL); });
    std::string rows;
    for (const Rule* rule : rules) {
      rows += changed_rule_row(*rule, rule->weight ? fmt::format("weight: {}", *rule->weight) : "");
    }
    html += folded_table(rules.size(), what, rows);
  }
  std::vector<ChangedRule> changed = diff.changed;
  std::ranges::stable_sort(changed, std::greater(), size_of);
  std::string rows;
  for (const auto& [rule, changes] : changed) rows += changed_rule_row(*rule, change_list(changes));
  return html + folded_table(changed.size(), "changed", rows);
}

}  // namespace riddle
