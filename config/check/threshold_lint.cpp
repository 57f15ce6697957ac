#include "config/check/threshold_lint.h"

#include <algorithm>

#include "config/site/policies.h"

namespace riddle {
namespace {

std::string why_nothing_is_held(const Policy& policy) {
  const auto spam = policy.actions.find(kSpam);
  const Thresholds& thresholds = policy.thresholds;
  if ((!thresholds.quarantine && !thresholds.hold) || spam == policy.actions.end()) return {};
  const ActionInfo& action = info(spam->second.action.kind.value_or(Action::tag));
  if (action.fate == Fate::deliver) return {};
  return fmt::format(
      "the action for spam is {}, from {} points up, so the threshold for {} never "
      "applies; remove one of them",
      action.name, thresholds.spam, thresholds.hold ? "hold" : "quarantine");
}

// As with a policy for outgoing mail that keeps the rule which lets all users' mail through.
std::string why_overruled(const PolicySettings& policy, const Matcher& matcher,
                          const FileOrder& order) {
  for (const std::size_t place : order) {
    const RuleSet& set = matcher.sets()[place];
    const auto rule = std::ranges::find(set.rules, policy.when, &Rule::when);
    if (!set.is_own_list() || rule == set.rules.end() || !rule->can_decide()) continue;
    return fmt::format(
        "the rule \"{}\" ({}:{}) decides all mail of the policy \"{}\", so its "
        "thresholds never apply; give the policy \"rules\" without that file",
        rule->id, set.path, rule->where.line, policy.name);
  }
  return {};
}

}  // namespace

void warn_of_idle_thresholds(const Settings& settings, const Matcher& matcher,
                             Diagnostics& diagnostics) {
  const auto warn = [&](Location where, const std::string& warning) {
    if (!warning.empty()) diagnostics.warning(settings.path, where, warning);
  };
  const std::vector<Policy> policies = policies_of(settings);
  warn({}, why_nothing_is_held(policies.front()));
  for (std::size_t place = 1; place < policies.size(); ++place) {
    const PolicySettings& own = settings.policies[place - 1];
    if (own.thresholds || own.actions) warn(own.where, why_nothing_is_held(policies[place]));
    if (own.thresholds) warn(own.where, why_overruled(own, matcher, matcher.orders()[place]));
  }
}

}  // namespace riddle
