#include "daemon/decide/loaded_config.h"

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "config/site/disposition.h"
#include "config/site/site_rules.h"
#include "daemon/decide/settlement.h"
#include "mail/release_pass.h"
#include "rules/match/matched_values.h"

namespace riddle {
namespace {

// Those that the rules and the policies can give.
std::set<Action> actions_named(const Policies& policies, const Matcher& matcher) {
  std::set<Action> actions;
  const auto add = [&](std::optional<Action> action) {
    actions.insert(action.value_or(Action::tag));
  };
  for (const Policy& policy : policies.all()) {
    if (policy.thresholds.hold) add(Action::hold);
    if (policy.thresholds.quarantine) add(Action::quarantine);
    if (policy.thresholds.reject) add(Action::reject);
    add(policy.on_block);
    for (const auto& [label, settings] : policy.actions) add(settings.action.kind);
  }
  for (const Matcher::CompiledRule& one : matcher.rules()) add(one.rule->action.kind);
  return actions;
}

bool stops_mail(Action action) { return info(action).fate != Fate::deliver; }

bool may_need_copies(const Settings& settings, std::set<Action> actions) {
  actions.insert(settings.on_limit);
  return settings.journal && (settings.journal->copies != Copies::none ||
                              (!settings.dry_run && std::ranges::any_of(actions, may_end_in_hold)));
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

// Points count only once a vote on the body has been held.
bool may_stop_mail_before_vote(const Policy& policy, const Matcher& matcher) {
  for (const std::size_t place : matcher.orders()[policy.place]) {
    const RuleSet& set = matcher.sets()[place];
    if (set.mode == Mode::vote && std::ranges::any_of(set.rules, tests_only_body)) return false;
    const auto may_stop_mail = [&](const Rule& rule) {
      return rule.can_decide() &&
             (set.mode == Mode::vote || stops_mail(disposition_by_rule(set, rule, policy).action));
    };
    if (std::ranges::any_of(set.rules, may_stop_mail) || !set.default_label.empty()) return true;
  }
  return !policy.rules.empty();
}

bool may_stop_blocked_mail(const Policy& policy) {
  return stops_mail(disposition_of({.label = kSpam, .listed = ListedSender{}}, policy).action);
}

// Such a rule is reported even if the verdict is fixed without it.
bool has_rule_that_awaits_end(const Matcher& matcher) {
  const auto before_end = [](const Matcher::Node& condition) {
    return info(condition.field).closes == Stage::end ? Truth::unknown : Truth::no;
  };
  return std::ranges::any_of(matcher.rules(), [&](const Matcher::CompiledRule& one) {
    return !one.rule->can_decide() && matcher.evaluate(one.root, before_end) == Truth::unknown;
  });
}

// Points for SPF never add up to a refusal before the content is known.
bool has_first_match_rule_on_spf(const Matcher& matcher) {
  for (ConditionId id = 0; id < matcher.conditions().size(); ++id) {
    const FieldKind kind = matcher.conditions()[id]->field.kind;
    if (kind != FieldKind::auth_spf && kind != FieldKind::auth_spf_domain) continue;
    for (const RuleId user : matcher.rules_using(id)) {
      const Matcher::CompiledRule& one = matcher.rules()[user];
      if (one.rule->can_decide() && one.set->is_own_list()) return true;
    }
  }
  return false;
}

std::vector<std::string> headers_added(const Policies& policies, bool spam_headers) {
  std::set<std::string> names{lower(kVerdictHeader), lower(kReleaseHeader), lower(kListedHeader)};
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
      may_refuse(!settings.dry_run &&
                 std::ranges::any_of(actions_named(policies, matcher), stops_mail)),
      may_keep_copies(may_need_copies(settings, actions_named(policies, matcher))),
      quoted_conditions(settings.journal ? conditions_to_quote(matcher) : Bits()),
      decides_only_at_end(all_start_with_vote_on_body(matcher)),
      may_refuse_before_end(
          may_refuse && !decides_only_at_end &&
          std::ranges::any_of(policies.all(),
                              [&](const Policy& policy) {
                                return may_stop_mail_before_vote(policy, matcher) ||
                                       (sender_lists.size() > 0 && may_stop_blocked_mail(policy));
                              })),
      may_skip_body(!decides_only_at_end && !has_rule_that_awaits_end(matcher)),
      may_refuse_by_lists(may_refuse && !decides_only_at_end &&
                          matcher.index_of(FieldKind::listed) != nullptr),
      may_refuse_by_spf(may_refuse && !decides_only_at_end && has_first_match_rule_on_spf(matcher)),
      load_number(previous == nullptr ? 1 : previous->load_number + 1) {
  require_journal_for_holds(settings, matcher.sets());
}

}  // namespace riddle
