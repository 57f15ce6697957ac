// From a verdict to what is done about it.
#pragma once

#include <string_view>

#include "config/site/policies.h"
#include "rules/verdict.h"

namespace riddle {

/// Points into the policy and the rules.
struct Disposition {
  Action action = Action::tag;
  /// Complete, for an action that refuses.
  Reply reply;
  /// Where the action's arguments are. Null if neither a rule nor the label named the action.
  const ActionSetting* setting = nullptr;
  /// Null if the settings say nothing of the label.
  const LabelSettings* label = nullptr;

  /// Empty unless the action is `redirect`.
  std::string_view redirect_to() const {
    return action == Action::redirect ? std::string_view(setting->redirect_to) : "";
  }
};

/// The action is that of the strongest responsible rule that names one, else the label's, else tag.
/// A threshold may make it harsher, and `on_block` replaces it.
Disposition disposition_of(const Verdict& verdict, const Policy& policy);
/// If `rule` decides, as in a first-match list.
Disposition disposition_by_rule(const RuleSet& set, const Rule& rule, const Policy& policy);

/// `wording` with whatever it lacks for `action`, which refuses.
Reply reply_for(Action action, std::string_view wording);

}  // namespace riddle
