#include "config/site_rules.h"

#include <algorithm>

#include "base/files.h"
#include "rules/file/rule_loader.h"

namespace riddle {

bool is_learned_file(const Settings& settings, const std::string& path) {
  return !settings.retrain.output.empty() && is_same_place(path, settings.retrain.output);
}

bool uses_learned_file(const Settings& settings) {
  return std::ranges::any_of(
      settings.rules, [&](const std::string& path) { return is_learned_file(settings, path); });
}

std::vector<std::string> present_rule_files(const Settings& settings) {
  std::vector<std::string> paths = settings.rules;
  std::erase_if(paths, [&](const std::string& path) {
    return is_learned_file(settings, path) && is_missing(path);
  });
  return paths;
}

std::vector<RuleSet> load_site_rules(const Settings& settings) {
  return load_rules(present_rule_files(settings));
}

}  // namespace riddle
