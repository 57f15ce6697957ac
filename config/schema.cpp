#include "config/schema.h"

#include <nlohmann/json.hpp>

#include "base/strings.h"
#include "base/yaml/yaml_reader.h"
#include "config/settings.h"
#include "rules/file/rule_loader.h"

namespace riddle {
namespace {

using Json = nlohmann::ordered_json;

Json reference(std::string_view name) { return {{"$ref", "#/definitions/" + std::string(name)}}; }
Json either(std::initializer_list<Json> forms) { return {{"anyOf", Json::array_t(forms)}}; }
Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }
Json one_or_more(const Json& item) { return either({item, list_of(item)}); }
Json choice(Names names) { return {{"enum", std::vector(names.begin(), names.end())}}; }
Json typed(const char* type) { return {{"type", type}}; }

// An editor's YAML reader takes `007` for a number and `no` for false; the loader takes them as
// text.
Json text() { return {{"type", {"string", "number", "boolean"}}}; }

Json name() {
  Json schema = text();
  schema["pattern"] = "^[A-Za-z0-9._-]{1,64}$";
  return schema;
}

Json quantity() {
  return {{"type", {"number", "string"}}, {"pattern", "^[-+0-9.eE]+ *(%|[KkMmGg][Bb])?$"}};
}

Json quantity(double least, double most) {
  Json schema = quantity();
  schema["minimum"] = least;
  schema["maximum"] = most;
  return schema;
}

Json described(std::string_view description, const Json& schema) {
  // Draft 7 ignores whatever stands beside a $ref.
  Json result = schema.contains("$ref") ? Json{{"allOf", Json::array({schema})}} : schema;
  result["description"] = description;
  return result;
}

Json object(const Json& properties, std::initializer_list<const char*> required = {}) {
  Json schema = {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
  if (required.size() > 0) schema["required"] = std::vector(required);
  return schema;
}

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

Json action_keys() {
  return {{"action", described("What is done with the message", choice(kActionNames))},
          {"reply", described("For reject and tempfail, as in: 550 5.7.1 No thanks", text())},
          {"redirect_to", described("For redirect: the new recipient", typed("string"))}};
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
  properties.update(action_keys());
  return object(with_keys(kRuleKeys, properties), {"id", "when", "then"});
}

Json map_of(const Json& value) {
  return {{"type", "object"}, {"propertyNames", name()}, {"additionalProperties", value}};
}

Json retrain() {
  const Json texts = one_or_more(text());
  const Json properties = {
      {"output", described("The learned file; name it in \"rules\" too", typed("string"))},
      {"mailboxes", described("By label; globs are allowed",
                              either({typed("null"), map_of(one_or_more(typed("string")))}))},
      {"subfolders", described("Also read the folders inside a mailbox", typed("boolean"))},
      {"min_age_days", described("Younger mail may not be sorted yet", typed("number"))},
      {"max_age_days", described("Older mail is left out", typed("number"))},
      {"max_messages", described("For each label", typed("integer"))},
      {"correction_weight", described("Of mail moved against our verdict", quantity(1, 100))},
      {"keep", described("How many generations are kept", typed("integer"))},
      {"max_false_positives", described("The ham that may be called spam, as in 0.1%", text())},
      {"algorithm", described("As for riddle learn", typed("string"))},
      {"options", described("Those of riddle learn, as in max_rules: 500", map_of(text()))},
      {"pinned_rules", described("Ids of learned rules that stay as they are", texts)},
      {"veto_rules", described("Ids of rules never to learn", texts)},
      {"veto_words", described("Words and phrases never to use", texts)},
      {"ignore_fields", described("Fields never to use", texts)},
      {"own_domains", described("The site's own, which are no evidence", texts)},
      {"allow_headers", described("Headers to use, though they may be leaks", texts)}};
  return object(with_keys(kRetrainKeys, properties), {"output"});
}

Json fleet() {
  const Json path = typed("string");
  const Json properties = {
      {"redis", described("redis://HOST:PORT, rediss://HOST:PORT or unix:/PATH", typed("string"))},
      {"user", described("An ACL user", text())},
      {"password_file", described("Holds the password alone", path)},
      {"ca_file", described("Who must have signed the server's certificate", path)},
      {"cert_file", described("A client certificate", path)},
      {"key_file", described("Its key, if that is not in the same file", path)},
      {"node", described("This daemon's name in riddle fleet", name())}};
  return object(with_keys(kFleetKeys, properties), {"redis"});
}

Json version() { return described("The version of the format", {{"const", 1}}); }

std::string document(const char* title, const Json& root) {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  schema.update(root);
  return schema.dump(1) + "\n";
}

}  // namespace

std::string rules_schema() {
  const Json properties = {
      {"version", version()},
      {"mode", described("How conflicts are settled", choice(kModeNames))},
      {"default", described("The label of undecided mail; else the next file decides", name())},
      {"weights", described("What a vote is worth", choice(kWeightingNames))},
      {"bias", described("A head start for a label", map_of(quantity(-kMaxVote, kMaxVote)))},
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
  return document("riddle rules", root);
}

std::string settings_schema() {
  Json label = action_keys();
  label["subject_prefix"] = described("Put before the subject, as in \"[SPAM]\"", text());
  label["headers"] = described("Headers to add, as in X-Spam-Flag: YES", map_of(text()));
  const Json socket = {{"owner", described("The user that owns a unix socket", text())},
                       {"group", described("Its group, such as postfix", text())},
                       {"mode", described("Its permissions, such as \"0660\"", text())}};
  const Json log = {{"to", choice(kLogTargetNames)}, {"format", choice(kLogFormatNames)}};
  Json limits;
  for (const std::string_view key : kLimitKeys) limits[std::string(key)] = quantity();

  const Json properties = {
      {"version", version()},
      {"listen", described("inet:HOST:PORT, inet:PORT@HOST or unix:PATH", text())},
      {"socket", object(with_keys(kSocketKeys, socket))},
      {"user", described("Whom to run as, once the sockets are open", text())},
      {"engine", described("The milter front end", choice(kEngineNames))},
      {"http", described("HOST:PORT for /metrics and /healthz", text())},
      {"log", object(with_keys(kLogKeys, log))},
      {"rules", described("Rule files, in order", one_or_more(typed("string")))},
      {"actions", described("By label", map_of(object(with_keys(kLabelKeys, label))))},
      {"dry_run", described("Only log and tag", typed("boolean"))},
      {"on_error", described("After an internal error", choice(kOnErrorNames))},
      {"on_limit", described("For a message past a limit", choice(kOnLimitNames))},
      {"limits", object(limits)},
      {"default_charset", described("For text that declares none", typed("string"))},
      {"trusted_authserv_ids",
       described("Whose Authentication-Results to believe", one_or_more(typed("string")))},
      {"threads", described("By default, one to each core", typed("integer"))},
      {"state", described("The folder for the history of the learned rules", typed("string"))},
      {"retrain", retrain()},
      {"fleet", fleet()}};
  return document("riddle settings",
                  object(with_keys(kSettingsKeys, properties), {"version", "rules"}));
}

}  // namespace riddle
