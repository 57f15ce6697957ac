#include "cli/output/diff_output.h"

#include "base/strings.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

std::string changes_text(const std::vector<Change>& changes, std::string_view indent) {
  const auto shown = [](const std::string& value) { return value.empty() ? "(none)" : value; };
  std::string text;
  for (const auto& [key, before, after] : changes) {
    text += fmt::format("{}{}: {} -> {}\n", indent, key, shown(before), shown(after));
  }
  return text;
}

Json changes_json(const std::vector<Change>& changes) {
  Json json = Json::object();
  for (const auto& [key, before, after] : changes) json[key] = {{"old", before}, {"new", after}};
  return json;
}

}  // namespace

std::string diff_text(const RuleDiff& diff) {
  std::string text;
  for (const std::string& line : file_changes(diff)) text += line + "\n";
  text += changes_text(diff.settings, "");
  for (const auto& [word, rules] : {std::pair{"added", &diff.added}, {"removed", &diff.removed}}) {
    for (const Rule* rule : *rules) {
      text += fmt::format("{} {}: if {} then {}\n", word, rule->id, to_sentence(rule->when),
                          consequence_of(*rule));
    }
  }
  for (const auto& [rule, changes] : diff.changed) {
    text += fmt::format("changed {}:\n{}", rule->id, changes_text(changes, "  "));
  }
  if (diff.empty()) return "The rules are the same.\n";
  return text + diff_summary(diff) + "\n";
}

std::string diff_summary(const RuleDiff& diff) {
  return fmt::format("{} added, {} removed, {} changed", count_of(diff.added.size(), "rule"),
                     diff.removed.size(), diff.changed.size());
}

Json diff_json(const RuleDiff& diff) {
  Json changed = Json::array();
  for (const auto& [rule, changes] : diff.changed)
    changed.push_back({{"id", rule->id}, {"changes", changes_json(changes)}});
  return {{"settings", changes_json(diff.settings)}, {"added", ids_of(diff.added)},
          {"removed", ids_of(diff.removed)},         {"changed", changed},
          {"files_added", diff.files_added},         {"files_removed", diff.files_removed}};
}

}  // namespace riddle
