#include "daemon/decide/recipients.h"

#include <algorithm>

namespace riddle {

void Recipients::add(std::string_view path, const Hits& conditions) {
  const auto [known, is_new] = group_of_.emplace(conditions, group_of_.size());
  if (is_new && known->second > 0) {
    // What was decided before RCPT holds for everyone.
    const Judgement& first = judgements_.front();
    groups_.push_back(groups_.front());
    judgements_.push_back({{}, first.verdict, first.disposition, first.by_own_rule, first.stage});
  }
  if (is_new) groups_.back().conditions = conditions;
  judgements_[known->second].recipients.emplace_back(path);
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
  std::optional<Verdict> verdict = message.with(groups_[group].conditions).early_verdict();
  if (!verdict) return false;
  take_verdict(group, std::move(*verdict));
  judgements_[group].stage = stage;
  return true;
}

void Recipients::judge_finally(const Truths& message) {
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    if (!groups_[i].decided) judgements_[i].stage = Stage::end;
    // Shadow rules may have come true since a verdict was fixed.
    if (!groups_[i].decided || judgements_[i].verdict) {
      take_verdict(i, message.with(groups_[i].conditions).final_verdict());
    }
  }
}

void Recipients::take_verdict(std::size_t group, Verdict verdict) {
  groups_[group].decided = true;
  Judgement& judgement = judgements_[group];
  Disposition& disposition = judgement.disposition = disposition_of(verdict, config_.settings);
  judgement.by_own_rule = !verdict.rules.empty() && verdict.set->mode == Mode::first_match &&
                          !config_.learned_files.contains(verdict.set->path);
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
    judgements_[i] = {std::move(judgements_[i].recipients), std::nullopt, disposition, false,
                      stage};
  }
}

void Recipients::forget_verdicts() {
  for (Group& group : groups_) group.decided = false;
}

bool Recipients::all_decided() const { return std::ranges::all_of(groups_, &Group::decided); }

bool Recipients::has_unknown_shadow_rules(const Truths& message) const {
  return std::ranges::any_of(groups_, [&](const Group& group) {
    return message.with(group.conditions).has_unknown_shadow_rules();
  });
}

}  // namespace riddle
