#include "daemon/decide/loaded_config.h"

#include <algorithm>

namespace riddle {
namespace {

bool stops_mail(const ActionSetting& setting) {
  return setting.kind && info(*setting.kind).fate != Fate::deliver;
}

bool any_action_stops_mail(const Settings& settings, const Matcher& matcher) {
  return std::ranges::any_of(settings.actions,
                             [](const auto& label) { return stops_mail(label.second.action); }) ||
         std::ranges::any_of(matcher.rules(),
                             [](const auto& one) { return stops_mail(one.rule->action); });
}

bool starts_with_vote_on_body(const Matcher& matcher) {
  const auto rules = matcher.rules().first(matcher.shadow_rules().begin);
  if (rules.empty() || rules.front().set->mode != Mode::vote) return false;
  const RuleSet* first = rules.front().set;
  const auto is_catch_all = [](const RuleSet& set) { return !set.default_label.empty(); };
  const auto tests_body = [&](const Matcher::CompiledRule& one) {
    const Expression& when = one.rule->when;
    return one.set == first && when.children.size() == 1 &&
           when.children.front().kind == Expression::Kind::condition &&
           info(when.children.front().condition.field.kind).streamed();
  };
  return std::none_of(matcher.sets().data(), first, is_catch_all) &&
         std::ranges::any_of(rules, tests_body);
}

}  // namespace

LoadedConfig::LoadedConfig(Settings its_settings, std::vector<RuleSet> sets,
                           const LoadedConfig* previous)
    : settings(std::move(its_settings)),
      matcher(std::move(sets)),
      hits(matcher.sets(), previous == nullptr ? nullptr : &previous->hits),
      may_refuse(!settings.dry_run && any_action_stops_mail(settings, matcher)),
      decides_only_at_end(starts_with_vote_on_body(matcher)),
      load_number(previous == nullptr ? 1 : previous->load_number + 1) {}

}  // namespace riddle
