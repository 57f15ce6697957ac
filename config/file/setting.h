// What a row of the settings table is, and the types of value that it can have.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/file/json_schema.h"

namespace riddle {

/// Made by an `as_…` function, and bound to the variable that it was given.
struct SettingValue {
  /// Reports any fault. Empty for a key that is read together with others.
  std::function<void(const YamlReader&, const YamlNode&, std::string_view key)> read;
  schema::Json schema;
  /// What the variable held when it was bound; null if it was unset. Before a file is read, that is
  /// the default.
  schema::Json held;
  /// Whether a key with no value counts as absent, as when all lines under it are commented out.
  bool may_be_blank = false;
};

struct Setting {
  std::string_view key;
  SettingValue value;
  /// A sentence or two of Markdown, without links, for the manual and for editors.
  std::string_view meaning;
  bool needs_restart = false;
  /// If the key is required: what to add.
  std::string_view if_missing;
};

/// Rows are read in their order.
using SettingTable = std::vector<Setting>;

SettingValue as_flag(bool& target);
SettingValue as_text(std::string& target);
/// As for rule ids.
SettingValue as_name(std::string& target);
/// Relative to the settings file.
SettingValue as_path(std::string& target);
SettingValue as_texts(std::vector<std::string>& target);
/// A program, or a list of it and its arguments.
SettingValue as_command(std::vector<std::string>& target);
SettingValue as_count(std::size_t& target, std::size_t least, std::size_t most);
SettingValue as_bytes(std::size_t& target, std::size_t least, std::size_t most);
SettingValue as_seconds(std::chrono::seconds& target, std::size_t least, std::size_t most);
SettingValue as_number(double& target, double least, double most);
SettingValue as_number(std::optional<double>& target, double least, double most);
SettingValue as_section(SettingTable rows);

/// Text that `take` stores. It may throw Error, which is reported at the value's place.
SettingValue as_parsed(const schema::Json& held, std::function<void(const std::string&)> take);

/// `names` are in the order of the enumeration. `noun` is what errors call the value.
template <class Enum>
SettingValue as_choice(Enum& target, std::string_view noun, Names names) {
  return {[=, &target](const YamlReader& reader, const YamlNode& node, std::string_view /*key*/) {
            target = reader.choice<Enum>(&node, noun, names).value_or(target);
          },
          schema::choice(names), names[static_cast<std::size_t>(target)]};
}

/// A value whose absence means something of its own. `bind` gives the SettingValue for a variable.
template <class Value, class Bind>
SettingValue as_optional(std::optional<Value>& target, Bind bind) {
  Value copy = target.value_or(Value{});
  SettingValue value = bind(copy);
  value.read = [=, &target](const YamlReader& reader, const YamlNode& node, std::string_view key) {
    bind(target.emplace()).read(reader, node, key);
  };
  return value;
}

/// A section whose absence turns something off.
template <class Section>
SettingValue as_section(std::optional<Section>& target, SettingTable (*table_of)(Section&)) {
  return as_optional(target, [=](Section& section) { return as_section(table_of(section)); });
}

}  // namespace riddle
