// What the settings say is done with mail: for the site, and in each policy.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/action.h"
#include "rules/points.h"
#include "rules/rule.h"

namespace riddle {

/// What is done with mail of one label, unless the rule says otherwise.
struct LabelSettings {
  ActionSetting action;
  std::string subject_prefix;
  std::vector<std::pair<std::string, std::string>> headers;
};

using LabelActions = std::map<std::string, LabelSettings, std::less<>>;

/// What output calls the site's own rules, thresholds and actions, once there are policies.
constexpr std::string_view kDefaultPolicy = "default";

/// What is unset is the site's.
struct PolicySettings {
  std::string name;
  Expression when;
  std::optional<std::vector<std::string>> rules;
  std::optional<Thresholds> thresholds;
  std::optional<LabelActions> actions;
  std::optional<bool> allow_only_verified;
  Location where;
};

}  // namespace riddle
