#include "config/schema.h"

#include "base/strings.h"
#include "config/setting_table.h"
#include "rules/file/rule_loader.h"

namespace riddle {
namespace schema {
namespace {

Json reference(std::string_view name) { return {{"$ref", "#/definitions/" + std::string(name)}}; }

// Fails if the loader knows a key that the schema does not describe.
Json with_keys(Names keys, const Json& properties) {
  Json ordered;
  for (const std::string_view key : keys)
    ordered[std::string(key)] = properties.at(std::string(key));
  return ordered;
}

std::string tests_name(FieldType type) { return "tests" + std::to_string(static_cast<int>(type)); }

Json tests_of(FieldType type) {
  Json operators;
  for (std::size_t i = 0; i < kOperatorNames.size(); ++i) {
    const auto op = static_cast<Operator>(i);
    if (!applies_to(op, type)) continue;
    const Json operand = op == Operator::exists ? typed("boolean") : reference("operands");
    operators[std::string(kOperatorNames[i])] = compares_numbers(op) ? quantity() : operand;
  }
  Json schema = object(operators);
  schema["minProperties"] = 1;
  return schema;
}

template <class ValueOf>
Json by_field(const ValueOf& value_of) {
  Json schema = object(Json::object());
  for (const FieldInfo& field : field_table()) {
    const Json value = described(field.summary, value_of(field));
    if (field.takes_name()) {
      schema["patternProperties"]["^" + join(split(field.name, '.'), "\\.") + "[!-9;-~]+$"] = value;
    } else {
      schema["properties"][std::string(field.name)] = value;
    }
  }
  return schema;
}

Json condition() {
  Json schema = by_field([](const FieldInfo& field) { return reference(tests_name(field.type)); });
  schema["minProperties"] = 1;
  schema["properties"]["all"] = described("All of these must hold", reference("conditions"));
  schema["properties"]["any"] = described("One of these must hold", reference("conditions"));
  schema["properties"]["not"] = described("This must not hold", reference("conditions"));
  return schema;
}

Json rule() {
  const Json examples = one_or_more(reference("example"));
  Json properties = {
      {"id", described("Names the rule in headers and logs", name())},
      {"description", described("For people", text())},
      {"when", described("Conditions that must all hold", reference("conditions"))},
      {"then", described("The label, such as spam or ham", name())},
      {"shadow", described("Counted and logged, but decides nothing", typed("boolean"))},
      {"weight", described("The rule's vote", quantity(0, kMaxVote))},
      {"accuracy", described("The share of covered mail that had the label", quantity(0, 1))},
      {"coverage", described("The share of all mail that the rule covered", quantity(0, 1))},
      {"covered", described("How many messages the rule covered", typed("integer"))},
      {"correct", described("How many of them had the label", typed("integer"))},
      {"examples",
       described("Run by riddle check", object({{"match", examples}, {"no_match", examples}}))}};
  properties.update(as_section(action_table()).schema.at("properties"));
  return object(with_keys(rule_keys(), properties), {"id", "when", "then"});
}

std::string document(const char* title, const Json& root) {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  schema.update(root);
  return schema.dump(1) + "\n";
}

Json rule_file() {
  const Json whole = {{"type", "integer"}, {"minimum", 1}, {"maximum", kMaxNormalizeTo}};
  const Json properties = {
      {"version", described("The version of the format", version())},
      {"mode", described("How conflicts are settled", choice(kModeNames))},
      {"default", described("The label of undecided mail; else the next file decides", name())},
      {"weights", described("What a vote is worth", choice(kWeightingNames))},
      {"bias", described("A head start for a label", map_of(quantity(-kMaxVote, kMaxVote)))},
      {"normalize_to", described("When n rules trigger, votes are multiplied by the square root of "
                                 "this over n, but by 1.5 at most",
                                 whole)},
      {"rules", list_of(rule())}};
  Json root = object(with_keys(kRuleSetKeys, properties), {"version", "rules"});

  Json conditions = list_of(reference("condition"));
  conditions["minItems"] = 1;
  Json& definitions = root["definitions"];
  definitions["conditions"] = either({conditions, reference("condition")});
  definitions["condition"] = condition();
  definitions["operands"] =
      either({text(), list_of(text()), object({{"file", typed("string")}}, {"file"})});
  definitions["values"] = one_or_more(text());
  definitions["example"] = by_field([](const FieldInfo& /*field*/) { return reference("values"); });
  for (const FieldInfo& field : field_table()) {
    definitions[tests_name(field.type)] = tests_of(field.type);
  }
  return root;
}

}  // namespace
}  // namespace schema

std::string rules_schema() { return schema::document("riddle rules", schema::rule_file()); }

std::string settings_schema() {
  Settings defaults;
  return schema::document("riddle settings", as_section(setting_table(defaults)).schema);
}

}  // namespace riddle
