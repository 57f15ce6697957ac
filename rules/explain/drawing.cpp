#include "rules/explain/drawing.h"

#include <map>

#include "base/strings.h"
#include "rules/explain/reasons.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

constexpr std::string_view kDotHeading = "digraph riddle {\n  node [shape=box, fontname=sans];\n";

std::string figures_of(const RuleSet& set, const Rule& rule) {
  std::vector<std::string> parts{rule.id};
  if (rule.shadow) parts.emplace_back("shadow");
  if (rule.expires) parts.push_back("until " + rule.expires->day);
  if (set.mode == Mode::vote && !rule.points)
    parts.push_back(fmt::format("votes {}", set.vote_of(rule)));
  if (rule.coverage) parts.push_back(fmt::format("covers {:.3g}%", 100 * *rule.coverage));
  if (rule.accuracy && rule.covered != 0)
    parts.push_back(fmt::format("{:.4g}% right", 100 * *rule.accuracy));
  return join(parts, ", ");
}

std::string default_of(const RuleSet& set) {
  return set.default_label.empty() ? "the next file decides" : set.default_label;
}

std::string outcome_of(const RuleSet& set, const Rule* rule, std::string_view gap) {
  if (rule == nullptr) return fmt::format("{}{}(default)", default_of(set), gap);
  return fmt::format("{}{}({})", consequence_of(*rule), gap, figures_of(set, *rule));
}

std::string dot_node(std::string_view name, std::string_view text, bool is_outcome) {
  std::string label;
  for (const char c : text) {
    if (c == '\n') {
      label += "\\n";
    } else {
      label.append(c == '"' || c == '\\' ? "\\" : "")
          .append(c == '&' ? "&amp;" : std::string(1, c));
    }
  }
  return fmt::format("  \"{}\" [label=\"{}\"{}];\n", name, label,
                     is_outcome ? ", style=\"rounded,filled\", fillcolor=gray90" : "");
}

std::string dot_edge(std::string_view from, std::string_view to, std::string_view label) {
  return fmt::format("  \"{}\" -> \"{}\" [label=\" {}\"];\n", from, to, label);
}

std::string conditions_on_lines(const Rule& rule) {
  std::vector<std::string> lines;
  for (const Expression& part : rule.when.children) {
    lines.push_back(part.children.size() > 1 ? "(" + to_sentence(part) + ")" : to_sentence(part));
  }
  return join(lines, "\nand ");
}

// A subtree that several branches share is written once, under a number.
class TreePrinter {
 public:
  TreePrinter(const DecisionTree& tree, const RuleSet& set)
      : tree_(tree), set_(set), uses_(tree.nodes.size()) {
    for (const DecisionTree::Node& node : tree.nodes) {
      if (node.condition == nullptr) continue;
      ++uses_[node.if_true];
      ++uses_[node.if_false];
    }
  }

  std::string print() {
    visit(tree_.root, "");
    for (std::size_t i = 0; i < shared_.size(); ++i) {
      text_ += fmt::format("\n[{}] ", i + 1);
      ask(shared_[i], "");
    }
    return text_;
  }

 private:
  void visit(std::size_t id, const std::string& indent) {
    const DecisionTree::Node& node = tree_.nodes[id];
    if (node.condition == nullptr) {
      text_ += outcome_of(set_, node.rule, "  ") + "\n";
    } else if (uses_[id] > 1) {
      const auto [number, is_new] = numbers_.try_emplace(id, shared_.size() + 1);
      if (is_new) shared_.push_back(id);
      text_ += fmt::format("go to [{}]\n", number->second);
    } else {
      ask(id, indent);
    }
  }

  void ask(std::size_t id, const std::string& indent) {
    const DecisionTree::Node& node = tree_.nodes[id];
    text_ += to_sentence(*node.condition) + "?\n" + indent + "├─ yes: ";
    visit(node.if_true, indent + "│  ");
    text_ += indent + "└─ no: ";
    visit(node.if_false, indent + "   ");
  }

  const DecisionTree& tree_;
  const RuleSet& set_;
  std::vector<std::size_t> uses_;
  std::vector<std::size_t> shared_;
  std::map<std::size_t, std::size_t> numbers_;
  std::string text_;
};

}  // namespace

std::string rules_as_text(const RuleSet& set) {
  std::string text;
  for (const auto& [label, head_start] : set.bias) {
    text += fmt::format("{} starts with {} votes\n", label, head_start);
  }
  if (set.normalize_to) text += how_votes_are_scaled(set) + "\n";
  bool has_deciding_rule = false;
  for (const Rule& rule : set.rules) {
    const bool follows = rule.can_decide() && std::exchange(has_deciding_rule, true) &&
                         set.mode == Mode::first_match;
    text += fmt::format("{}if {}\n    then {}\n", follows ? "else " : "", to_sentence(rule.when),
                        outcome_of(set, &rule, "  "));
  }
  return text + (set.mode == Mode::vote ? "with no vote or a tie: " : "else ") + default_of(set) +
         "\n";
}

std::string rules_as_dot(const RuleSet& set) {
  std::string dot(kDotHeading);
  if (set.mode == Mode::vote) dot += "  rankdir=LR;\n";
  std::string previous;
  for (const Rule& rule : set.rules) {
    if (rule.shadow) continue;
    const std::string name = "if " + rule.id;
    dot += dot_node(name, conditions_on_lines(rule), false);
    if (rule.points) {
      dot += dot_node("points", "points", true);
      dot += dot_edge(name, "points", fmt::format("{}: {:+}", rule.id, *rule.points));
      continue;
    }
    if (set.mode == Mode::vote) {
      dot += dot_node("then " + rule.label, rule.label, true);
      dot +=
          dot_edge(name, "then " + rule.label, fmt::format("{}: {}", rule.id, set.vote_of(rule)));
      continue;
    }
    dot += dot_node("then " + rule.id, outcome_of(set, &rule, "\n"), true);
    dot += dot_edge(name, "then " + rule.id, "yes");
    if (!previous.empty()) dot += dot_edge(previous, name, "no");
    previous = name;
  }
  dot += dot_node("else", outcome_of(set, nullptr, "\n"), true);
  if (!previous.empty()) dot += dot_edge(previous, "else", "no");
  return dot + "}\n";
}

std::string tree_as_text(const DecisionTree& tree, const RuleSet& set) {
  return TreePrinter(tree, set).print();
}

std::string tree_as_dot(const DecisionTree& tree, const RuleSet& set) {
  std::string dot(kDotHeading);
  for (std::size_t id = 0; id < tree.nodes.size(); ++id) {
    const DecisionTree::Node& node = tree.nodes[id];
    const std::string name = std::to_string(id);
    if (node.condition == nullptr) {
      dot += dot_node(name, outcome_of(set, node.rule, "\n"), true);
    } else {
      dot += dot_node(name, to_sentence(*node.condition) + "?", false);
      dot += dot_edge(name, std::to_string(node.if_true), "yes");
      dot += dot_edge(name, std::to_string(node.if_false), "no");
    }
  }
  return dot + "}\n";
}

}  // namespace riddle
