#include "rules/file/rule_writer.h"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "rules/file/rule_loader.h"

namespace riddle {
namespace {

using Kind = Expression::Kind;

bool can_stand_plain(std::string_view text) {
  constexpr auto kNotText = std::to_array<std::string_view>(
      {"y", "n", "yes", "no", "on", "off", "true", "false", "null"});
  if (text.empty() || text.back() == ' ' || std::ranges::count(kNotText, lower(text)) != 0) {
    return false;
  }
  for (std::size_t next = 0; next < text.size();) {
    const bool first = next == 0;
    const int character = next_character(text, next);
    if (character >= 0 && (U_GET_GC_MASK(character) & U_GC_L_MASK) != 0) continue;
    const auto c = static_cast<char>(character);
    if (first || character >= 0x80 || !(is_digit(c) || is_one_of(c, " ._-/@+"))) return false;
  }
  return true;
}

// YAML 1.1 readers take `1e-06` for text, and `1.0e-06` for a number.
std::string yaml_number(double value) {
  std::string shortest = fmt::format("{}", value);
  const std::size_t exponent = shortest.find('e');
  if (exponent != std::string::npos && !contains(shortest, ".")) shortest.insert(exponent, ".0");
  return shortest;
}

std::string flow_list(const std::vector<std::string>& items) {
  return "[" + join(items, ", ") + "]";
}

// In single quotes a regex needs no second backslash.
std::string operand_scalar(const Condition& condition, const std::string& operand) {
  if (!takes_regex(condition.op)) return yaml_scalar(operand);
  const auto is_escaped = [](std::string text) {
    std::erase_if(text, [](char c) { return c == '\\' || c == '"'; });
    return contains(yaml_scalar(text), "\\");
  };
  return is_escaped(operand) ? yaml_scalar(operand) : "'" + join(split(operand, '\''), "''") + "'";
}

std::string operand_yaml(const Condition& condition) {
  if (condition.op == Operator::exists) return "true";
  if (compares_numbers(condition.op)) return yaml_number(condition.bound);
  if (condition.list) return "{file: " + yaml_scalar(condition.list->name) + "}";
  if (condition.typed.size() == 1 && condition.op != Operator::in) {
    return operand_scalar(condition, condition.typed.front());
  }
  std::vector<std::string> items;
  items.reserve(condition.typed.size());
  for (const std::string& operand : condition.typed)
    items.push_back(operand_scalar(condition, operand));
  return flow_list(items);
}

bool is_absence(const Expression& expression) {
  return expression.kind == Kind::negation && expression.children[0].kind == Kind::condition &&
         expression.children[0].condition.op == Operator::exists;
}

bool only_names_rules(const Expression& expression) {
  return expression.kind == Kind::any && expression.children.size() > 1 &&
         std::ranges::all_of(expression.children,
                             [](const Expression& child) { return child.kind == Kind::reference; });
}

// `key: value`, on one line.
std::string flow_entry(const Expression& expression) {
  if (expression.kind == Kind::condition) {
    const Condition& condition = expression.condition;
    return fmt::format(
        "{}: {{{}: {}{}}}", yaml_scalar(to_string(condition.field)), to_string(condition.op),
        operand_yaml(condition),
        condition.is_counted() ? fmt::format(", at_least: {}", condition.at_least) : "");
  }
  if (expression.kind == Kind::reference) return "rule: " + yaml_scalar(expression.rule);
  if (is_absence(expression)) {
    return yaml_scalar(to_string(expression.children[0].condition.field)) + ": {exists: false}";
  }
  std::vector<std::string> items;
  if (only_names_rules(expression)) {
    for (const Expression& child : expression.children) items.push_back(yaml_scalar(child.rule));
    return "rule: " + flow_list(items);
  }
  for (const Expression& child : expression.children)
    items.push_back("{" + flow_entry(child) + "}");
  if (expression.kind == Kind::negation) return "not: " + items.front();
  if (expression.kind == Kind::at_least) {
    return fmt::format("at_least: {}, of: {}", expression.needed, flow_list(items));
  }
  return (expression.kind == Kind::all ? "all: " : "any: ") + flow_list(items);
}

// An operand to a line.
void write_long_list(const Condition& condition, std::size_t indent, std::string& out) {
  const std::string margin(indent + 4, ' ');
  out += yaml_scalar(to_string(condition.field)) + ":\n";
  if (condition.is_counted()) out += fmt::format("{}at_least: {}\n", margin, condition.at_least);
  out += fmt::format("{}{}:\n", margin, to_string(condition.op));
  for (const std::string& operand : condition.typed)
    out += fmt::format("{}  - {}\n", margin, operand_scalar(condition, operand));
}

void write_conditions(const Expression& group, std::size_t indent, std::string& out) {
  constexpr std::size_t kMostOnOneLine = 20;
  for (const Expression& child : group.children) {
    out.append(indent, ' ').append("- ");
    if (child.condition.typed.size() > kMostOnOneLine) {
      write_long_list(child.condition, indent, out);
    } else if (child.kind == Kind::all || (child.kind == Kind::any && !only_names_rules(child))) {
      out += child.kind == Kind::all ? "all:\n" : "any:\n";
      write_conditions(child, indent + 4, out);
    } else if (child.kind == Kind::at_least) {
      out += fmt::format("at_least: {}\n{}of:\n", child.needed, std::string(indent + 2, ' '));
      write_conditions(child, indent + 4, out);
    } else {
      out += flow_entry(child) + "\n";
    }
  }
}

std::string example_yaml(const RuleExample& example) {
  std::vector<std::string> entries;
  for (auto value = example.values.begin(); value != example.values.end();) {
    const Field& field = value->first;
    std::vector<std::string> texts;
    for (; value != example.values.end() && value->first == field; ++value) {
      texts.push_back(yaml_scalar(value->second));
    }
    entries.push_back(yaml_scalar(to_string(field)) + ": " +
                      (texts.size() == 1 ? texts.front() : flow_list(texts)));
  }
  return "{" + join(entries, ", ") + "}";
}

void write_examples(const std::vector<RuleExample>& examples, std::string& out) {
  if (!examples.empty()) out += "    examples:\n";
  for (const bool matches : {true, false}) {
    std::vector<std::string> items;
    for (const RuleExample& example : examples) {
      if (example.matches == matches) items.push_back(example_yaml(example));
    }
    if (items.empty()) continue;
    out += fmt::format("      {}: {}\n", matches ? "match" : "no_match", flow_list(items));
  }
}

void write_rule(const Rule& rule, std::string& out) {
  const auto write = [&](std::string_view key, const std::string& value) {
    out += fmt::format("    {}: {}\n", key, value);
  };
  const auto write_text = [&](std::string_view key, std::string_view text) {
    if (!text.empty()) write(key, yaml_scalar(text));
  };
  out += "  - id: " + yaml_scalar(rule.id) + "\n";
  write_text("description", rule.description);
  out += "    when:\n";
  write_conditions(rule.when, 6, out);
  write_text("then", rule.label);
  if (rule.points) write("points", yaml_number(*rule.points));
  if (rule.action.kind) write_text("action", to_string(*rule.action.kind));
  for (const auto& [key, value, summary] : kActionArguments) write_text(key, rule.action.*value);
  if (rule.shadow) write("shadow", "true");
  if (rule.expires) write("expires", rule.expires->day);
  if (rule.weight) write("weight", yaml_number(*rule.weight));
  if (rule.accuracy) write("accuracy", yaml_number(*rule.accuracy));
  if (rule.coverage) write("coverage", yaml_number(*rule.coverage));
  if (rule.covered) write("covered", std::to_string(*rule.covered));
  if (rule.correct) write("correct", std::to_string(*rule.correct));
  write_examples(rule.examples, out);
}

std::string nested_sentence(const Expression& expression) {
  const std::string sentence = to_sentence(expression);
  return expression.children.size() > 1 ? "(" + sentence + ")" : sentence;
}

}  // namespace

std::string yaml_scalar(std::string_view text) {
  if (can_stand_plain(text)) return std::string(text);
  std::string out = "\"";
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    const int character = next_character(text, next);
    if (character == '"' || character == '\\') out += '\\';
    if (character < 0) {
      out += "\ufffd";
    } else if (character == ' ' || (U_GET_GC_MASK(character) & (U_GC_C_MASK | U_GC_Z_MASK)) == 0) {
      out += text.substr(start, next - start);
    } else if (character <= 0xffff) {
      out += fmt::format("\\u{:04x}", character);
    } else {
      out += fmt::format("\\U{:08x}", character);
    }
  }
  return out + '"';
}

std::string to_yaml(const RuleSet& set) {
  std::string out =
      fmt::format("version: 1\nmode: {}\n", kModeNames[static_cast<std::size_t>(set.mode)]);
  if (set.weighting != Weighting::weight) {
    out += fmt::format("weights: {}\n", kWeightingNames[static_cast<std::size_t>(set.weighting)]);
  }
  if (set.normalize_to) out += fmt::format("normalize_to: {}\n", *set.normalize_to);
  if (!set.bias.empty()) {
    std::vector<std::string> entries;
    for (const auto& [label, head_start] : set.bias) {
      entries.push_back(yaml_scalar(label) + ": " + yaml_number(head_start));
    }
    out += "bias: {" + join(entries, ", ") + "}\n";
  }
  if (!set.default_label.empty()) out += "default: " + yaml_scalar(set.default_label) + "\n";
  out += set.rules.empty() ? "rules: []\n" : "rules:\n";
  for (const Rule& rule : set.rules) write_rule(rule, out);
  return out;
}

std::string to_learned_yaml(const RuleSet& set, std::string_view how, std::string_view notes) {
  std::string out = fmt::format("{} {}\n", kLearnedFileOpening, how);
  for (const std::string_view line : split(notes, '\n')) {
    if (!line.empty()) out += "# " + printable(line) + "\n";
  }
  return fmt::format("{}{}{}\n", out, to_yaml(set), kLearnedFileClosing);
}

std::string to_sentence(const Condition& condition) {
  constexpr auto kSigns = std::to_array<std::string_view>({">", ">=", "<", "<="});
  constexpr std::size_t kMaxShown = 5;
  const std::string field = to_string(condition.field);
  if (condition.op == Operator::exists) return field + " exists";
  if (compares_numbers(condition.op)) {
    const auto sign =
        static_cast<std::size_t>(condition.op) - static_cast<std::size_t>(Operator::gt);
    return fmt::format("{} {} {}", field, kSigns[sign], condition.bound);
  }
  std::vector<std::string> shown;
  for (const std::string& operand : condition.typed) {
    if (shown.size() < kMaxShown) shown.push_back(in_quotes(operand));
  }
  if (condition.typed.size() > kMaxShown) shown.emplace_back("…");
  std::string operand = shown.size() == 1 ? shown.front() : flow_list(shown);
  if (condition.list) operand = "the file " + printable(condition.list->name);
  if (condition.is_counted()) operand += fmt::format(" at least {} times", condition.at_least);
  return fmt::format("{} {} {}", field, to_string(condition.op), operand);
}

std::string to_sentence(const Expression& expression) {
  if (expression.kind == Kind::condition) return to_sentence(expression.condition);
  if (expression.kind == Kind::reference) return fmt::format("rule {} triggers", expression.rule);
  if (expression.kind == Kind::negation) return "not " + nested_sentence(expression.children[0]);
  if (expression.children.size() == 1) return to_sentence(expression.children[0]);
  std::vector<std::string> parts;
  for (const Expression& child : expression.children) parts.push_back(nested_sentence(child));
  if (expression.kind == Kind::at_least) {
    return fmt::format("at least {} of: {}", expression.needed, join(parts, "; "));
  }
  return join(parts, expression.kind == Kind::all ? " and " : " or ");
}

std::string consequence_of(const Rule& rule) {
  return rule.points ? fmt::format("{:+} points", *rule.points) : rule.label;
}

}  // namespace riddle
