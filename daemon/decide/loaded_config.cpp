#include "daemon/decide/loaded_config.h"

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "config/site_rules.h"

namespace riddle {
namespace {

bool stops_mail(std::optional<Action> action) {
  return action && info(*action).fate != Fate::deliver;
}

bool any_action_stops_mail(const Policies& policies, const Matcher& matcher) {
  const auto has_such_action = [](const Policy& policy) {
    return policy.thresholds.reject || stops_mail(policy.on_block) ||
           std::ranges::any_of(policy.actions, [](const auto& label) {
             return stops_mail(label.second.action.kind);
           });
  };
  return std::ranges::any_of(policies.all(), has_such_action) ||
         std::ranges::any_of(matcher.rules(),
                             [](const auto& one) { return stops_mail(one.rule->action.kind); });
}

bool tests_only_body(const Rule& rule) {
  const std::vector<Expression>& parts = rule.when.children;
  return rule.can_decide() && parts.size() == 1 &&
         parts.front().kind == Expression::Kind::condition &&
         info(parts.front().condition.field.kind).streamed();
}

bool starts_with_vote_on_body(const Matcher& matcher, const FileOrder& order) {
  for (const std::size_t place : order) {
    const RuleSet& set = matcher.sets()[place];
    if (std::ranges::any_of(set.rules, &Rule::can_decide)) {
      return set.mode == Mode::vote && std::ranges::any_of(set.rules, tests_only_body);
    }
    if (!set.default_label.empty()) break;
  }
  return false;
}

bool all_start_with_vote_on_body(const Matcher& matcher) {
  return !matcher.sets().empty() &&
         std::ranges::all_of(matcher.orders(), [&](const FileOrder& order) {
           return order.empty() || starts_with_vote_on_body(matcher, order);
         });
}

std::vector<std::string> headers_added(const Policies& policies, bool spam_headers) {
  std::set<std::string> names{lower(kVerdictHeader)};
  for (const std::string_view name : kSpamHeaders) {
    if (spam_headers) names.insert(lower(name));
  }
  for (const Policy& policy : policies.all()) {
    for (const auto& [label, tags] : policy.actions) {
      for (const auto& [name, value] : tags.headers) names.insert(lower(name));
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace

LoadedConfig::LoadedConfig(Settings its_settings, std::vector<RuleSet> sets,
                           const LoadedConfig* previous, SenderLists lists)
    : settings(std::move(its_settings)),
      policies(settings),
      matcher(compile_site_rules(settings, std::move(sets))),
      sender_lists(std::move(lists)),
      own_headers(headers_added(policies, settings.parser.spam_headers)),
      hits(matcher.sets(), previous == nullptr ? nullptr : &previous->hits),
      may_refuse(!settings.dry_run && any_action_stops_mail(policies, matcher)),
      decides_only_at_end(all_start_with_vote_on_body(matcher)),
      load_number(previous == nullptr ? 1 : previous->load_number + 1) {}

}  // namespace riddle
