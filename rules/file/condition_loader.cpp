#include "rules/file/condition_loader.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/error.h"
#include "base/files.h"
#include "base/strings.h"
#include "rules/file/list_file.h"
#include "rules/operand.h"

namespace riddle {
namespace {

using Kind = Expression::Kind;

std::vector<std::string_view> operators_for(FieldType type) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < kOperatorNames.size(); ++i) {
    if (applies_to(static_cast<Operator>(i), type)) names.push_back(kOperatorNames[i]);
  }
  return names;
}

std::string suggest_field(const std::string& typed) {
  std::vector<std::string> names{"any", "all", "not", "at_least", "rule"};
  for (const FieldInfo& field : field_table()) {
    const std::size_t dot = typed.rfind('.');
    const std::string rest = dot < typed.size() - 1 ? typed.substr(dot + 1) : "NAME";
    names.push_back(std::string(field.name) + (field.takes_name() ? lower(rest) : ""));
  }
  const std::vector<std::string_view> choices(names.begin(), names.end());
  // List-Id is a header.
  const bool is_like_header = contains(typed, "-") && closest(typed, choices) == "listed";
  if (!is_like_header && !closest(typed, choices).empty()) return suggest(typed, choices);
  return fmt::format("; for a header write \"header.{}\", and see `riddle inspect` for the rest",
                     lower(truncate(typed, 64)));
}

// Several things that must all hold, as one.
Expression conjunction_of(std::vector<Expression> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  return {.kind = Kind::all, .children = std::move(parts)};
}

}  // namespace

Expression ConditionLoader::load(const YamlNode& when) {
  return load_group(Kind::all, when, "when");
}

Expression ConditionLoader::load_group(Kind kind, const YamlNode& node, std::string_view what) {
  Expression group{.kind = kind};
  const bool is_list = node.kind == YamlNode::Kind::list;
  if (node.kind == YamlNode::Kind::empty || (is_list && node.items.empty())) {
    reader_.error(node, "\"{}\" has no conditions; add one, such as \"- body: {{has: word}}\"",
                  what);
  } else if (!is_list && kind != Kind::all && node.entries.size() > 1) {
    reader_.error(node, "\"{}\" takes a list; start each alternative with -", what);
  } else {
    for (const YamlNode* item : reader_.items(&node, what)) {
      std::vector<Expression> parts;
      load_entries(*item, kind == Kind::all ? group.children : parts);
      if (kind != Kind::all) group.children.push_back(conjunction_of(std::move(parts)));
    }
  }
  return group;
}

void ConditionLoader::load_entries(const YamlNode& map, std::vector<Expression>& into) {
  if (!reader_.is_map(&map, "a condition")) return;
  if (map.entries.empty()) reader_.error(map, "this condition is empty; name a field in it");
  for (const auto& [key, value] : map.entries) {
    if (key->text == "all" || key->text == "any") {
      into.push_back(load_group(key->text == "all" ? Kind::all : Kind::any, *value, key->text));
    } else if (key->text == "not") {
      into.push_back(load_negation(*value));
    } else if (key->text == "at_least") {
      into.push_back(load_at_least(map));
    } else if (key->text == "of") {
      reader_.require(map, "at_least", "\"at_least: 2\" beside \"of\", with no - between them");
    } else if (key->text == "rule") {
      into.push_back(load_references(*value));
    } else {
      load_tests(*key, *value, into);
    }
  }
}

Expression ConditionLoader::load_at_least(const YamlNode& map) {
  const YamlNode* of =
      reader_.require(map, "of", "\"of:\" and a list of conditions beside at_least");
  if (of == nullptr) return {};
  Expression group = load_group(Kind::at_least, *of, "of");
  const std::size_t most = std::max<std::size_t>(group.children.size(), 1);
  group.needed = reader_.count(map.find("at_least"), "at_least", 1, most).value_or(1);
  return group;
}

// As with operands, one of a list is enough.
Expression ConditionLoader::load_references(const YamlNode& ids) const {
  Expression group{.kind = Kind::any};
  if (ids.kind == YamlNode::Kind::list && ids.items.empty()) {
    reader_.error(ids, "\"rule\" names no rule; write \"rule: ID\"");
  }
  for (const YamlNode* id : reader_.items(&ids, "\"rule\"")) {
    group.children.push_back({.kind = Kind::reference,
                              .rule = reader_.name(id, "a rule id").value_or(""),
                              .where = id->where});
  }
  return group.children.size() == 1 ? std::move(group.children.front()) : std::move(group);
}

Expression ConditionLoader::load_negation(const YamlNode& node) {
  if (node.items.size() > 1) {
    reader_.error(node,
                  "\"not\" takes one condition; put these under \"any:\" (none may hold) or "
                  "\"all:\" (not all may hold)");
  }
  return negation_of(conjunction_of(load_group(Kind::all, node, "not").children));
}

std::optional<Field> ConditionLoader::load_field(const YamlNode& key) const {
  std::optional<Field> field = parse_field(key.text);
  if (!field)
    reader_.error(key, "unknown field {}{}", in_quotes(key.text), suggest_field(key.text));
  return field;
}

void ConditionLoader::load_tests(const YamlNode& key, const YamlNode& tests,
                                 std::vector<Expression>& into) {
  const std::optional<Field> field = load_field(key);
  if (!field) return;
  if (tests.entries.size() == (tests.find("at_least") == nullptr ? 0 : 1)) {
    reader_.error(tests, "{0} needs an operator, as in \"{0}: {{{1}: …}}\"", key.text,
                  operators_for(info(field->kind).type).front());
  }
  for (const auto& [name, operand] : tests.entries) {
    if (name->text == "at_least") continue;
    const std::optional<Operator> op = load_operator(*name, *operand, *field);
    if (!op) continue;
    Condition condition{.field = *field, .op = *op, .where = key.where};
    condition.at_least = load_count(tests, condition);
    bool negated = false;
    if (op == Operator::exists) {
      negated = !reader_.boolean(operand, "exists").value_or(true);
    } else if (compares_numbers(*op)) {
      constexpr double kMost = std::numeric_limits<double>::max();
      condition.bound = reader_.number(operand, name->text, -kMost, kMost).value_or(0);
    } else {
      load_operands(*operand, condition);
    }
    Expression test = expression_of(std::move(condition));
    into.push_back(negated ? negation_of(std::move(test)) : std::move(test));
  }
}

std::size_t ConditionLoader::load_count(const YamlNode& tests, const Condition& condition) const {
  const YamlNode* count = tests.find("at_least");
  if (count != nullptr && !can_count(condition.op, info(condition.field.kind))) {
    reader_.error(*count,
                  "at_least counts what has, contains or matches finds in a text field of the "
                  "message, such as body or subject; remove it here");
  }
  return reader_.count(count, "at_least", 1, kMaxAtLeast).value_or(1);
}

std::optional<Operator> ConditionLoader::load_operator(const YamlNode& key, const YamlNode& value,
                                                       const Field& field) const {
  const FieldType type = info(field.kind).type;
  const auto* found = std::ranges::find(kOperatorNames, key.text);
  const auto op = static_cast<Operator>(found - kOperatorNames.begin());
  if (found != kOperatorNames.end() && applies_to(op, type)) return op;

  if (found != kOperatorNames.end()) {
    reader_.error(key, "\"{}\" does not apply to {}; use one of: {}", key.text, to_string(field),
                  join(operators_for(type), ", "));
  } else if (value.kind == YamlNode::Kind::empty) {
    reader_.error(key,
                  "unknown operator {}; put a space after each colon, and quote text that "
                  "has a comma",
                  in_quotes(key.text));
  } else {
    reader_.error(key, "unknown operator {}{}", in_quotes(key.text),
                  suggest(key.text, operators_for(type)));
  }
  return std::nullopt;
}

void ConditionLoader::load_operands(const YamlNode& node, Condition& condition) {
  if (node.kind == YamlNode::Kind::map) {
    load_list(node, condition);
    return;
  }
  const bool is_list = node.kind == YamlNode::Kind::list;
  const std::string what = fmt::format("the operand of \"{}\"", to_string(condition.op));
  for (const YamlNode* item : is_list ? node.items : std::vector{&node}) {
    std::optional<std::string> operand = reader_.text(item, what);
    if (!operand) continue;
    if (is_list && takes_regex(condition.op) && !item->quoted) {
      reader_.error(*item, "YAML reads […] as a list; put each regex in 'single quotes'");
    } else if (const std::string problem = operand_problem(condition, *operand); !problem.empty()) {
      reader_.error(*item, "{} {}", in_quotes(*operand), problem);
    }
    condition.typed.push_back(std::move(*operand));
  }
}

void ConditionLoader::load_list(const YamlNode& node, Condition& condition) {
  constexpr auto kKeys = std::to_array<std::string_view>({"file"});
  reader_.is_map(&node, "an operand", kKeys);
  const auto name = reader_.text(reader_.require(node, "file", "\"file: PATH\""), "file");
  if (!name) return;
  const std::string path = beside(reader_.path(), *name);
  const auto [known, is_new] = lists_.try_emplace(path);
  if (is_new) {
    files_used_.push_back(path);
    try {
      known->second = std::make_shared<ListFile>(read_list_file(*name, path));
    } catch (const Error& error) {
      reader_.error(node, error);
    }
  }
  condition.list = known->second;
  if (!condition.list || !lists_checked_.insert(condition.key()).second) return;
  for (std::size_t i = 0; i < condition.list->entries.size(); ++i) {
    const std::string& entry = condition.list->entries[i];
    if (const std::string problem = operand_problem(condition, entry); !problem.empty()) {
      reader_.diagnostics().error(path, {condition.list->lines[i], 1},
                                  in_quotes(entry) + " " + problem);
    }
  }
}

}  // namespace riddle
