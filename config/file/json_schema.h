// The pieces of JSON Schema, draft 7, that the schemas of rules and of settings share.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

#include "base/yaml/yaml_reader.h"

namespace riddle::schema {

using Json = nlohmann::ordered_json;

Json typed(const char* type);
/// Any scalar: an editor takes `007` for a number and `no` for false, where we take them as text.
Json text();
Json name();
/// A number that may end in `%`, `KB`, `MB` or `GB`.
Json quantity();
Json quantity(double least, double most);
Json choice(Names names);
Json version();

/// To one of the document's `definitions`.
Json reference(std::string_view name);
Json either(std::initializer_list<Json> forms);
Json list_of(const Json& item);
Json one_or_more(const Json& item);
/// With any names for keys.
Json map_of(const Json& value);
Json object(const Json& properties, const std::vector<std::string_view>& required = {});
Json described(std::string_view description, const Json& schema);

}  // namespace riddle::schema
