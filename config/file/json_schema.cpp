#include "config/file/json_schema.h"

namespace riddle::schema {

Json reference(std::string_view name) { return {{"$ref", "#/definitions/" + std::string(name)}}; }

Json either(std::initializer_list<Json> forms) { return {{"anyOf", Json::array_t(forms)}}; }
Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }
Json one_or_more(const Json& item) { return either({item, list_of(item)}); }
Json choice(Names names) { return {{"enum", std::vector(names.begin(), names.end())}}; }
Json typed(const char* type) { return {{"type", type}}; }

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

Json object(const Json& properties, const std::vector<std::string_view>& required) {
  Json schema = {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
  if (!required.empty()) schema["required"] = required;
  return schema;
}

Json map_of(const Json& value) {
  return {{"type", "object"}, {"propertyNames", name()}, {"additionalProperties", value}};
}

Json version() { return {{"const", 1}}; }

}  // namespace riddle::schema
