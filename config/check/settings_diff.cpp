#include "config/check/settings_diff.h"

#include <filesystem>
#include <map>

#include "base/strings.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

// The two settings files may stand in different folders.
std::string as_named(const std::string& path, const Settings& settings) {
  const std::string folder = std::filesystem::path(settings.path).remove_filename();
  return printable(path.starts_with(folder) ? path.substr(folder.size()) : path);
}

std::string actions_text(const LabelActions& actions) {
  std::vector<std::string> parts;
  for (const auto& [name, label] : actions) {
    std::string part =
        fmt::format("{}: {}", name, to_string(label.action.kind.value_or(Action::tag)));
    for (const std::string& text :
         {label.action.reply, label.action.redirect_to, label.subject_prefix}) {
      if (!text.empty()) part += " " + in_quotes(text);
    }
    for (const auto& [header, value] : label.headers)
      part += fmt::format(" {}={}", header, in_quotes(value));
    parts.push_back(std::move(part));
  }
  return parts.empty() ? "{}" : join(parts, "; ");
}

std::map<std::string, std::string> entries_of(const Settings& settings) {
  std::map<std::string, std::string> entries{
      {"thresholds", to_string(settings.thresholds)},
      {"spam_headers", fmt::format("{}", settings.parser.spam_headers)},
      {"sender_lists", as_named(settings.sender_lists, settings)},
      {"on_block", std::string(settings.on_block ? to_string(*settings.on_block) : "")},
      {"allow_only_verified", fmt::format("{}", settings.allow_only_verified)},
      {"recipient_delimiter", settings.recipient_delimiter},
      {"split_recipients", fmt::format("{}", settings.split_recipients)}};
  std::vector<std::string_view> names;
  for (const PolicySettings& policy : settings.policies) {
    names.emplace_back(policy.name);
    const std::string prefix = "policies." + policy.name + ".";
    entries[prefix + "when"] = to_sentence(policy.when);
    if (policy.thresholds) entries[prefix + "thresholds"] = to_string(*policy.thresholds);
    if (policy.actions) entries[prefix + "actions"] = actions_text(*policy.actions);
    if (policy.allow_only_verified)
      entries[prefix + "allow_only_verified"] = fmt::format("{}", *policy.allow_only_verified);
    if (!policy.rules) continue;
    std::vector<std::string> files;
    for (const std::string& path : *policy.rules) files.push_back(as_named(path, settings));
    entries[prefix + "rules"] = "[" + join(files, ", ") + "]";
  }
  entries["policies"] = join(names, ", ");
  return entries;
}

}  // namespace

std::vector<Change> diff_settings(const Settings& before, const Settings& after) {
  std::map<std::string, Change> by_key;
  for (const auto& [key, value] : entries_of(before)) by_key[key].before = value;
  for (const auto& [key, value] : entries_of(after)) by_key[key].after = value;
  std::vector<Change> changes;
  for (const auto& [key, change] : by_key) {
    if (change.before != change.after) changes.push_back({key, change.before, change.after});
  }
  return changes;
}

}  // namespace riddle
