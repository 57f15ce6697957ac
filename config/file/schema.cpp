#include "config/file/schema.h"

#include "base/strings.h"
#include "config/file/setting_table.h"
#include "mail/fields/envelope.h"
#include "rules/file/rule_loader.h"

namespace riddle {
namespace schema {
namespace {

// Fails if the loader knows a key that the schema does not describe.
Json with_keys(Names keys, const Json& properties) {
  Json ordered;
  for (const std::string_view key : keys)
    ordered[std::string(key)] = properties.at(std::string(key));
  return ordered;
}

Json whole_number(std::size_t most) {
  return {{"type", "integer"}, {"minimum", 1}, {"maximum", most}};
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
  if (type == FieldType::text || keeps_bytes(type)) {
    operators["at_least"] = described("How often it must occur", whole_number(kMaxAtLeast));
  }
  Json schema = object(operators);
  schema["minProperties"] = 1;
  return schema;
}

// A policy's conditions test only what is known at RCPT.
enum class Tested : std::uint8_t { by_rule, by_policy };

template <class ValueOf>
Json by_field(Tested tested, const ValueOf& value_of) {
  Json schema = object(Json::object());
  for (const FieldInfo& field : field_table()) {
    if (tested == Tested::by_policy && !is_known_at_rcpt(field.kind)) continue;
    const Json value = described(field.summary, value_of(field));
    if (field.takes_name()) {
      schema["patternProperties"]["^" + join(split(field.name, '.'), "\\.") + "[!-9;-~]+$"] = value;
    } else {
      schema["properties"][std::string(field.name)] = value;
    }
  }
  return schema;
}

Json condition(Tested tested) {
  Json schema =
      by_field(tested, [](const FieldInfo& field) { return reference(tests_name(field.type)); });
  schema["minProperties"] = 1;
  schema["properties"]["all"] = described("All of these must hold", reference("conditions"));
  schema["properties"]["any"] = described("One of these must hold", reference("conditions"));
  schema["properties"]["not"] = described("This must not hold", reference("conditions"));
  schema["properties"]["at_least"] =
      described("How many of the conditions under of must hold", whole_number(kMaxAtLeast));
  schema["properties"]["of"] =
      described("The conditions that at_least counts", reference("conditions"));
  schema["dependencies"] = {{"at_least", Json::array({"of"})}, {"of", Json::array({"at_least"})}};
  if (tested == Tested::by_rule) {
    schema["properties"]["rule"] =
        described("This rule, or one of these, must trigger", one_or_more(name()));
  }
  return schema;
}

Json definitions_of_conditions(Tested tested) {
  Json conditions = list_of(reference("condition"));
  conditions["minItems"] = 1;
  Json definitions;
  definitions["conditions"] = either({conditions, reference("condition")});
  definitions["condition"] = condition(tested);
  definitions["operands"] =
      either({text(), list_of(text()), object({{"file", typed("string")}}, {"file"})});
  for (const FieldInfo& field : field_table()) {
    definitions[tests_name(field.type)] = tests_of(field.type);
  }
  return definitions;
}

Json rule() {
  const Json examples = one_or_more(reference("example"));
  Json properties = {
      {"id", described("Names the rule in headers and logs", name())},
      {"description", described("For people", text())},
      {"when", described("Conditions that must all hold", reference("conditions"))},
      {"then", described("The label, such as spam or ham", name())},
      {"points", described("In place of a label: added to the message's points",
                           quantity(-kMaxPoints, kMaxPoints))},
      {"expires", described("The last day on which the rule is on",
                            {{"pattern", "^[0-9]{4}-[0-9]{2}-[0-9]{2}$"}})},
      {"shadow", described("Counted and logged, but decides nothing", typed("boolean"))},
      {"weight", described("The rule's vote", quantity(0, kMaxVote))},
      {"accuracy", described("The share of covered mail that had the label", quantity(0, 1))},
      {"coverage", described("The share of all mail that the rule covered", quantity(0, 1))},
      {"covered", described("How many messages the rule covered", typed("integer"))},
      {"correct", described("How many of them had the label", typed("integer"))},
      {"examples",
       described("Run by riddle check", object({{"match", examples}, {"no_match", examples}}))}};
  properties.update(as_section(action_table()).schema.at("properties"));
  Json schema = object(with_keys(rule_keys(), properties), {"id", "when"});
  for (const char* key : {"then", "points"})
    schema["oneOf"].push_back({{"required", Json::array({key})}});
  return schema;
}

std::string document(const char* title, const Json& root) {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  schema.update(root);
  return schema.dump(1) + "\n";
}

Json rule_file() {
  const Json properties = {
      {"version", described("The version of the format", version())},
      {"mode", described("How conflicts are settled", choice(kModeNames))},
      {"default", described("The label of undecided mail; else the next file decides", name())},
      {"weights", described("What a vote is worth", choice(kWeightingNames))},
      {"bias", described("A head start for a label", map_of(quantity(-kMaxVote, kMaxVote)))},
      {"normalize_to", described("When n rules trigger, votes are multiplied by the square root of "
                                 "this over n, but by 1.5 at most",
                                 whole_number(kMaxNormalizeTo))},
      {"rules", list_of(rule())}};
  Json root = object(with_keys(kRuleSetKeys, properties), {"version", "rules"});
  Json& definitions = root["definitions"] = definitions_of_conditions(Tested::by_rule);
  definitions["values"] = one_or_more(text());
  definitions["example"] =
      by_field(Tested::by_rule, [](const FieldInfo& /*field*/) { return reference("values"); });
  return root;
}

}  // namespace
}  // namespace schema

std::string rules_schema() { return schema::document("riddle rules", schema::rule_file()); }

std::string settings_schema() {
  Settings defaults;
  schema::Json root = as_section(setting_table(defaults)).schema;
  root["definitions"] = schema::definitions_of_conditions(schema::Tested::by_policy);
  return schema::document("riddle settings", root);
}

}  // namespace riddle
