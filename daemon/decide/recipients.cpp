#include "daemon/decide/recipients.h"

#include <algorithm>

namespace riddle {
namespace {

bool loses_message(Action action) {
  return info(action).fate == Fate::reject || info(action).fate == Fate::discard;
}

// Whether a rule's triggering would speak for keeping the message.
bool is_mild(const Rule& rule, const RuleSet& set, const Policy& policy) {
  if (rule.points) return *rule.points < 0;
  if (set.mode == Mode::vote && rule.label == kSpam) return false;
  return !loses_message(disposition_by_rule(set, rule, policy).action);
}

}  // namespace

Recipients::Recipients(const LoadedConfig& config, const Senders& senders)
    : config_(config),
      senders_(senders),
      groups_{{.traits = {&config.policies.of_site()}}},
      judgements_{{.policy = &config.policies.of_site()}} {}

void Recipients::add(std::string_view path, const RecipientTraits& traits) {
  const auto [known, is_new] = group_of_.emplace(traits, group_of_.size());
  if (is_new && known->second > 0) {
    // What was decided before RCPT holds for everyone.
    const Judgement& first = judgements_.front();
    groups_.push_back(groups_.front());
    judgements_.push_back(
        {{}, nullptr, first.verdict, first.disposition, first.by_own_rule, first.stage});
  }
  if (is_new) {
    groups_.back().traits = traits;
    judgements_.back().policy = traits.policy;
  }
  judgements_[known->second].recipients.emplace_back(path);
}

Criteria Recipients::criteria_of(const RecipientTraits& traits, bool has_all_headers) const {
  return {traits.policy->place, traits.policy->thresholds,
          look_up(traits.lists, senders_, has_all_headers)};
}

void Recipients::judge_early(const Truths& message, Stage stage) {
  for (std::size_t i = 0; i < groups_.size() && try_early(i, message, stage);) ++i;
}

void Recipients::reach_limit(const Truths& message, Stage stage, const Disposition& on_limit) {
  on_limit_ = on_limit;
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    groups_[i].past_limit = !try_early(i, message, stage);
  }
}

bool Recipients::try_early(std::size_t group, const Truths& message, Stage stage) {
  if (groups_[group].decided) return true;
  const RecipientTraits& traits = groups_[group].traits;
  Criteria criteria = criteria_of(traits, message.is_closed(FieldKind::from));
  if (group_of_.empty()) {
    // Whoever comes may have another policy, or lists.
    if (!config_.policies.has_only_the_sites()) return false;
    criteria.listing.is_known = config_.sender_lists.size() == 0;
  }
  std::optional<Verdict> verdict = message.with(traits.conditions).early_verdict(criteria);
  if (!verdict) return false;
  take_verdict(group, std::move(*verdict));
  judgements_[group].stage = stage;
  groups_[group].decided_early = true;
  return true;
}

void Recipients::judge_finally(const Truths& message) {
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    if (!groups_[i].decided) judgements_[i].stage = Stage::end;
    // Shadow and point rules may have come true since a verdict was fixed.
    if (!groups_[i].decided || judgements_[i].verdict) {
      const RecipientTraits& traits = groups_[i].traits;
      take_verdict(i, message.with(traits.conditions).final_verdict(criteria_of(traits, true)));
    }
  }
}

bool Recipients::put_off_if_in_doubt(const Doubt& doubt, const Reply& reply) {
  bool any = false;
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    Judgement& judgement = judgements_[i];
    if (!judgement.verdict || groups_[i].decided_early ||
        !loses_message(judgement.disposition.action))
      continue;
    const auto& [policy, lists, conditions] = groups_[i].traits;
    const Verdict mildest =
        doubt.truths.with(conditions)
            .verdict_assuming(
                [&](const Rule& rule, const RuleSet& set) {
                  return is_mild(rule, set, *judgement.policy);
                },
                {policy->place, policy->thresholds, look_up(lists, doubt.senders, true)});
    if (loses_message(disposition_of(mildest, *policy).action)) continue;
    judgement.disposition = {.action = Action::tempfail, .reply = reply};
    any = true;
  }
  return any;
}

void Recipients::take_verdict(std::size_t group, Verdict verdict) {
  groups_[group].decided = true;
  Judgement& judgement = judgements_[group];
  Disposition& disposition = judgement.disposition = disposition_of(verdict, *judgement.policy);
  judgement.by_own_rule = verdict.is_by_own_rule() || verdict.listed;
  judgement.verdict = std::move(verdict);
  if (!groups_[group].past_limit || on_limit_.action == Action::accept) return;
  if (info(on_limit_.action).refuses() || info(disposition.action).fate == Fate::deliver) {
    disposition.action = on_limit_.action;
    judgement.by_own_rule = false;
  }
}

void Recipients::give_up(const Disposition& disposition, Stage stage) {
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    if (std::exchange(groups_[i].decided, true)) continue;
    judgements_[i] = {std::move(judgements_[i].recipients),
                      judgements_[i].policy,
                      std::nullopt,
                      disposition,
                      false,
                      stage};
  }
}

void Recipients::forget_verdicts() {
  for (Group& group : groups_) group.decided = false;
}

void Recipients::release() {
  for (Group& group : groups_) group.decided = true;
  for (Judgement& one : judgements_) {
    one = {std::move(one.recipients), one.policy, decide_by_release(), {}, false, Stage::end};
  }
}

void Recipients::put_off(const Reply& reply) {
  for (Judgement& one : judgements_) one.disposition = {.action = Action::tempfail, .reply = reply};
}

bool Recipients::all_decided() const { return std::ranges::all_of(groups_, &Group::decided); }

bool Recipients::has_more_to_report(const Truths& message) const {
  return std::ranges::any_of(groups_, [&](const Group& group) {
    return message.with(group.traits.conditions).has_more_to_report(group.traits.policy->place);
  });
}

}  // namespace riddle
