#include "config/file/setting.h"

#include "base/files.h"

namespace riddle {
namespace {

using schema::Json;

Json unless_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

// `2`, where a double would be written `2.0`.
Json shortest(double number) { return Json::parse(fmt::format("{}", number)); }

Json schema_of(const SettingTable& rows) {
  Json properties = Json::object();
  std::vector<std::string_view> required;
  for (const Setting& row : rows) {
    Json& property = properties[std::string(row.key)] = schema::described(
        fmt::format("{}{}", row.meaning, row.needs_restart ? " A change needs a restart." : ""),
        row.value.schema);
    if (!row.value.held.is_null() && !row.value.held.is_object())
      property["default"] = row.value.held;
    if (!row.if_missing.empty()) required.push_back(row.key);
  }
  return schema::object(properties, required);
}

void read_section(const YamlReader& reader, const YamlNode& map, std::string_view what,
                  const SettingTable& rows) {
  std::vector<std::string_view> keys;
  for (const Setting& row : rows) keys.push_back(row.key);
  if (!reader.is_map(&map, what, keys)) return;
  for (const Setting& row : rows) {
    if (!row.if_missing.empty()) reader.require(map, row.key, row.if_missing);
    const YamlNode* node = row.value.may_be_blank ? map.find_filled(row.key) : map.find(row.key);
    if (node != nullptr && row.value.read) row.value.read(reader, *node, row.key);
  }
}

}  // namespace

SettingValue as_flag(bool& target) {
  return {[&](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            target = reader.boolean(&node, key).value_or(target);
          },
          schema::typed("boolean"), target};
}

SettingValue as_parsed(const Json& held, std::function<void(const std::string&)> take) {
  return {[take = std::move(take)](const YamlReader& reader, const YamlNode& node,
                                   std::string_view key) {
            try {
              if (const auto text = reader.text(&node, key)) take(*text);
            } catch (const Error& error) {
              reader.error(node, error);
            }
          },
          schema::text(), held};
}

SettingValue as_text(std::string& target) {
  return as_parsed(unless_empty(target), [&](const std::string& text) { target = text; });
}

SettingValue as_name(std::string& target) {
  return {[&](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            target = reader.name(&node, fmt::format("the {}", key)).value_or(target);
          },
          schema::name(), unless_empty(target)};
}

SettingValue as_path(std::string& target) {
  return {[&](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            target = reader.file(&node, key);
          },
          schema::typed("string"), unless_empty(target)};
}

SettingValue as_texts(std::vector<std::string>& target) {
  return {[&](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            for (const YamlNode* item : reader.items(&node, key)) {
              target.push_back(reader.text(item, key).value_or(""));
            }
          },
          schema::one_or_more(schema::text()), target.empty() ? Json() : Json(target), true};
}

SettingValue as_command(std::vector<std::string>& target) {
  SettingValue value = as_texts(target);
  value.held = target.size() == 1 ? Json(target.front()) : Json(target);
  value.read = [&target, read = value.read](const YamlReader& reader, const YamlNode& node,
                                            std::string_view key) {
    target.clear();
    read(reader, node, key);
    if (target.empty()) {
      reader.error(node, "{} must name a program", key);
    } else if (target.front().find('/') != std::string::npos) {
      target.front() = beside(reader.path(), target.front());
    }
  };
  return value;
}

SettingValue as_count(std::size_t& target, std::size_t least, std::size_t most) {
  return {[=, &target](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            target = reader.count(&node, key, least, most).value_or(target);
          },
          schema::quantity(static_cast<double>(least), static_cast<double>(most)),
          target < least ? Json() : Json(target)};
}

SettingValue as_bytes(std::size_t& target, std::size_t least, std::size_t most) {
  SettingValue value = as_count(target, least, most);
  if (target % (1 << 20) == 0) value.held = fmt::format("{}MB", target >> 20);
  if (target % (1 << 30) == 0) value.held = fmt::format("{}GB", target >> 30);
  return value;
}

SettingValue as_seconds(std::chrono::seconds& target, std::size_t least, std::size_t most) {
  return {[=, &target](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            target = std::chrono::seconds(
                reader.count(&node, key, least, most).value_or(target.count()));
          },
          schema::quantity(static_cast<double>(least), static_cast<double>(most)), target.count()};
}

SettingValue as_number(double& target, double least, double most) {
  return {[=, &target](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            target = reader.number(&node, key, least, most).value_or(target);
          },
          schema::quantity(least, most), shortest(target)};
}

SettingValue as_number(std::optional<double>& target, double least, double most) {
  return {[=, &target](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            target = reader.number(&node, key, least, most);
          },
          schema::quantity(least, most), target ? shortest(*target) : Json()};
}

SettingValue as_section(SettingTable rows) {
  SettingValue section{.schema = schema_of(rows), .held = Json::object(), .may_be_blank = true};
  for (const Setting& row : rows) section.held[std::string(row.key)] = row.value.held;
  section.read = [rows = std::move(rows)](const YamlReader& reader, const YamlNode& map,
                                          std::string_view key) {
    read_section(reader, map, key, rows);
  };
  return section;
}

}  // namespace riddle
