// Reads the conditions of rules from YAML.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/yaml/yaml_reader.h"
#include "rules/rule.h"

namespace riddle {

/// Reads the `when` of each rule in one file. A list file is read once, however often it is named.
class ConditionLoader {
 public:
  /// The path of each list file, even one that cannot be read, is added to `files_used`.
  ConditionLoader(const YamlReader& reader, std::vector<std::string>& files_used)
      : reader_(reader), files_used_(files_used) {}

  Expression load(const YamlNode& when);
  std::optional<Field> load_field(const YamlNode& key) const;

 private:
  Expression load_group(Expression::Kind kind, const YamlNode& node, std::string_view what);
  void load_entries(const YamlNode& map, std::vector<Expression>& into);
  Expression load_at_least(const YamlNode& map);
  Expression load_references(const YamlNode& ids) const;
  Expression load_negation(const YamlNode& node);
  void load_tests(const YamlNode& key, const YamlNode& tests, std::vector<Expression>& into);
  std::size_t load_count(const YamlNode& tests, const Condition& condition) const;
  std::optional<Operator> load_operator(const YamlNode& key, const YamlNode& value,
                                        const Field& field) const;
  void load_operands(const YamlNode& node, Condition& condition);
  void load_list(const YamlNode& node, Condition& condition);

  const YamlReader& reader_;
  std::vector<std::string>& files_used_;
  std::map<std::string, std::shared_ptr<const ListFile>> lists_;
  std::set<std::string> lists_checked_;
};

}  // namespace riddle
