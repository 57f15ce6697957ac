// Writes the schemas, and the manual's tables, from the tables in the code. In the manual, a line
// `<!-- table: NAME -->` stands before each.
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/strings.h"
#include "config/file/schema.h"
#include "learner/algorithms.h"

namespace riddle {
namespace {

using Json = nlohmann::ordered_json;

std::string row(std::initializer_list<std::string_view> cells) {
  return "| " + join(cells, " | ") + " |\n";
}

std::string heading(std::initializer_list<std::string_view> titles) {
  return row(titles) + join(std::vector<std::string>(titles.size() + 1, "|"), "---") + "\n";
}

std::string code(std::string_view text) { return fmt::format("`{}`", text); }

std::string shown(const Json& value) {
  return code(value.is_string() ? value.get<std::string>() : value.dump());
}

std::string fields() {
  constexpr std::array kTypes{"text", "address", "domain", "ip", "number", "raw", "bytes"};
  constexpr std::array kStages{"connect", "HELO", "MAIL", "DATA", "headers", "end"};
  std::string table = heading({"Field", "Type", "Complete at", "Values"});
  for (const FieldInfo& field : field_table()) {
    table += row({code(std::string(field.name) + (field.takes_name() ? "NAME" : "")),
                  kTypes.at(static_cast<std::size_t>(field.type)),
                  kStages.at(static_cast<std::size_t>(field.closes)), field.summary});
  }
  return table;
}

std::string actions() {
  std::string table = heading({"Action", "The message is"});
  for (const ActionInfo& action : kActions) table += row({code(action.name), action.summary});
  return table;
}

std::string learners() {
  std::string table = heading({"`--algorithm`", "What it does", "Gives"});
  for (const Algorithm& algorithm : algorithms()) {
    table += row({code(algorithm.name), algorithm.description,
                  algorithm.defaults.mode == Mode::vote ? "a vote" : "a list"});
  }
  return table;
}

// An empty `section` stands for the top of the file.
std::string settings(const std::string& section) {
  Json schema = Json::parse(settings_schema());
  if (!section.empty()) schema = Json(schema.at("properties").at(section));
  if (schema.contains("items")) schema = Json(schema.at("items"));
  if (!schema.contains("properties")) schema = Json(schema.at("additionalProperties"));
  const Json required = schema.value("required", Json::array());
  std::string table =
      heading({section.empty() ? "Key" : "Key under " + code(section), "Default", "Meaning"});
  for (const auto& [key, about] : schema.at("properties").items()) {
    std::vector<std::string> choices;
    for (const Json& choice : about.value("enum", Json::array())) choices.push_back(shown(choice));
    std::string meaning = about.at("description");
    if (!choices.empty()) meaning += " One of " + join(choices, ", ") + ".";
    const char* unset = std::count(required.begin(), required.end(), key) == 0 ? "" : "required";
    table +=
        row({code(key), about.contains("default") ? shown(about.at("default")) : unset, meaning});
  }
  return table;
}

std::string table_named(std::string_view name) {
  constexpr std::string_view kSettings = "settings";
  if (name == "fields") return fields();
  if (name == "actions") return actions();
  if (name == "algorithms") return learners();
  if (!name.starts_with(kSettings)) fail("there is no table {}", in_quotes(name));
  return settings(std::string(trim(name.substr(kSettings.size()))));
}

std::string with_new_tables(std::string_view page) {
  constexpr std::string_view kOpening = "<!-- table: ";
  std::string text;
  bool in_table = false;
  for (const std::string_view line : split(trim(page), '\n')) {
    if (in_table && line.starts_with('|')) continue;
    text.append(line) += '\n';
    in_table = line.starts_with(kOpening);
    if (in_table) text += table_named(line.substr(0, line.rfind(" -->")).substr(kOpening.size()));
  }
  return text;
}

void update(const std::filesystem::path& root) {
  constexpr mode_t kMode = 0644;
  replace_file(root / "config/rules.schema.json", rules_schema(), kMode);
  replace_file(root / "config/settings.schema.json", settings_schema(), kMode);
  for (const auto& entry : std::filesystem::directory_iterator(root / "docs")) {
    const std::filesystem::path& page = entry.path();
    if (page.extension() == ".md")
      replace_file(page, with_new_tables(read_text_file(page, 1)), kMode);
  }
}

}  // namespace
}  // namespace riddle

int main(int count, char** words) try {
  if (count != 2) riddle::fail("usage: update_reference ROOT");
  riddle::update(words[1]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
